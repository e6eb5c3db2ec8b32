import "./Sentence.css";

const NAME = String.raw`(?:[\p{L}\p{M}\p{N}_]+|row\.[^{}]+)`;
const PLACEHOLDER = new RegExp(String.raw`(\{\{${NAME}\}\}|\{${NAME}\})`, "u");

/** Each `{name}` in the text becomes a chip. Doubled braces are literal ones. */
export function Sentence({ text }: { text: string }) {
  return text.split(PLACEHOLDER).map((part, index) => {
    if (index % 2 === 0) return part;
    const name = part.slice(1, -1);
    if (name.startsWith("{")) return name;
    return (
      // biome-ignore lint/suspicious/noArrayIndexKey: a name may come twice, and the parts never move.
      <var key={index} className="parameter">
        {name.replace(/^row\./, "the row’s ")}
      </var>
    );
  });
}
