import type { Values } from "./requests";
import "./Sentence.css";

const PLACEHOLDER = /\{([\p{L}\p{M}\p{N}_]+)\}/u;

/** Each `{name}` in the text becomes a chip, or its value where one is given. */
export function Sentence({ text, values = {} }: { text: string; values?: Values }) {
  return text.split(PLACEHOLDER).map((part, index) => {
    if (index % 2 === 0) return part;
    if (Object.hasOwn(values, part)) return values[part];
    return (
      // biome-ignore lint/suspicious/noArrayIndexKey: a name may come twice, and the parts never move.
      <var key={index} className="parameter">
        {part}
      </var>
    );
  });
}
