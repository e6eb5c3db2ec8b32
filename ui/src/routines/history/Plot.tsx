import { type PointerEvent, useState } from "react";
import { useSize } from "../../files/views/useSize";
import { labelOf, momentInWords, valuesInWords } from "../words";
import { type Point, type Series, ticksFor } from "./series";
import "./Plot.css";

const HEIGHT = 170;
const [TOP, BOTTOM, RIGHT] = [10, HEIGHT - 26, 8];
/** More dots than this would hide the line. */
const MOST_DOTS = 40;

const tickInWords = new Intl.NumberFormat("en", { maximumSignificantDigits: 12 }).format;

/** A line over time. The pointer, or the arrow keys on an unseen slider, choose the point that the caption reads out. */
export function Plot({ series: { name, points, values }, threshold }: { series: Series; threshold?: number }) {
  const [measure, { width }] = useSize();
  const [chosen, setChosen] = useState<number>();
  const index = Math.min(chosen ?? Infinity, points.length - 1);
  const [first, last, shown] = [points[0], points.at(-1), points[index]];
  if (!first || !last || !shown) return null;

  const numbers = points.map(({ number }) => number);
  const ticks = ticksFor(threshold === undefined ? numbers : [...numbers, threshold]);
  const [low, high] = [Math.min(...ticks), Math.max(...ticks)];
  const left = 12 + 7 * Math.max(...ticks.map((tick) => tickInWords(tick).length));
  const right = Math.max(left, width - RIGHT);
  const x = ({ at }: Point) => left + ((at - first.at) / (last.at - first.at || 1)) * (right - left);
  const y = (number: number) => BOTTOM - ((number - low) / (high - low)) * (BOTTOM - TOP);
  const summary =
    `${labelOf(name)} went from ${first.text} to ${last.text} over ${points.length} runs. ` +
    `The lowest was ${Math.min(...numbers)} and the highest ${Math.max(...numbers)}.`;

  function follow({ clientX, currentTarget }: PointerEvent) {
    const distances = points.map((point) => Math.abs(x(point) - clientX + currentTarget.getBoundingClientRect().left));
    setChosen(distances.indexOf(Math.min(...distances)));
  }

  return (
    <figure className="plot">
      <figcaption>
        <span className="hint">{[labelOf(name), valuesInWords(values)].filter(Boolean).join(" · ")}</span>
        <strong dir="auto">{shown.text}</strong> <span className="hint">{momentInWords(shown.at)}</span>
      </figcaption>
      <div ref={measure} onPointerMove={follow} onPointerLeave={() => setChosen(undefined)}>
        <svg role="img" aria-label={summary} width="100%" height={HEIGHT}>
          {ticks.map((tick) => (
            <g key={tick}>
              <line className="plot-rule" x1={left} x2={right} y1={y(tick)} y2={y(tick)} />
              <text x={left - 8} y={y(tick) + 4} textAnchor="end">
                {tickInWords(tick)}
              </text>
            </g>
          ))}
          {threshold !== undefined && (
            <g className="plot-threshold">
              <line x1={left} x2={right} y1={y(threshold)} y2={y(threshold)} />
              <text x={left + 4} y={y(threshold) + (y(threshold) < TOP + 14 ? 14 : -5)}>
                Watched: {tickInWords(threshold)}
              </text>
            </g>
          )}
          <polyline points={points.map((point) => `${x(point)},${y(point.number)}`).join(" ")} />
          {points.length <= MOST_DOTS &&
            points.map((point, place) => (
              // biome-ignore lint/suspicious/noArrayIndexKey: two runs may start in the same millisecond.
              <circle key={place} cx={x(point)} cy={y(point.number)} r={2.5} />
            ))}
          <circle className="plot-chosen" cx={x(shown)} cy={y(shown.number)} r={4.5} />
          <text x={left} y={HEIGHT - 4}>
            {momentInWords(first.at)}
          </text>
          <text x={right} y={HEIGHT - 4} textAnchor="end">
            {momentInWords(last.at)}
          </text>
        </svg>
      </div>
      <input
        type="range"
        aria-label={`${labelOf(name)} at each run`}
        aria-valuetext={`${shown.text}, ${momentInWords(shown.at)}`}
        max={points.length - 1}
        value={index}
        onChange={({ target }) => setChosen(target.valueAsNumber)}
        onBlur={() => setChosen(undefined)}
      />
    </figure>
  );
}
