import type { Values } from "./requests";
import "./Sentence.css";

const NAME = String.raw`(?:[\p{L}\p{M}\p{N}_]+|row\.[^{}]+)`;
const PLACEHOLDER = new RegExp(String.raw`(\{\{${NAME}\}\}|\{${NAME}\})`, "u");

/** Each `{name}` in the text becomes a chip, or its value where one is given. Doubled braces are literal ones. */
export function Sentence({ text, values = {} }: { text: string; values?: Values }) {
  return text.split(PLACEHOLDER).map((part, index) => {
    if (index % 2 === 0) return part;
    const name = part.slice(1, -1);
    if (name.startsWith("{")) return name;
    if (Object.hasOwn(values, name)) return values[name];
    return (
      // biome-ignore lint/suspicious/noArrayIndexKey: a name may come twice, and the parts never move.
      <var key={index} className="parameter">
        {name.replace(/^row\./, "the row’s ")}
      </var>
    );
  });
}
