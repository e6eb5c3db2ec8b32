// A batch's rows, of which only those on the screen are drawn. No value is cut off, as it may be what is approved.

import { useVirtualizer } from "@tanstack/react-virtual";
import { useRef } from "react";
import type { BatchRow } from "../../generated/protocol";
import { ThreadLink } from "../parts";
import { State } from "../State";
import { labelOf, outputInWords } from "../words";
import "./RowTable.css";

const ROW_HEIGHT = 37;

interface RowTableProps {
  columns: string[];
  rows: BatchRow[];
  /** By number. Absent while there is nothing to choose. */
  unticked?: ReadonlySet<number>;
  onUntick: (unticked: ReadonlySet<number>) => void;
}

export function RowTable({ columns, rows, unticked, onUntick }: RowTableProps) {
  const scroller = useRef<HTMLDivElement>(null);
  const virtual = useVirtualizer({
    count: rows.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => ROW_HEIGHT,
    overscan: 8,
  });
  const items = virtual.getVirtualItems();
  const waiting = rows.filter(({ state }) => state === "waiting").map(({ number }) => number);
  const ticked = waiting.filter((number) => !unticked?.has(number)).length;
  const begun = waiting.length < rows.length;

  function tick(numbers: number[], checked: boolean) {
    const next = new Set(unticked);
    for (const number of numbers) next[checked ? "delete" : "add"](number);
    onUntick(next);
  }

  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls.
    <div ref={scroller} className="batch-rows" tabIndex={0}>
      <table
        aria-label="Rows"
        aria-rowcount={rows.length + 1}
        style={{ minWidth: 100 * columns.length + (begun ? 400 : 100) }}
      >
        <thead>
          <tr aria-rowindex={1}>
            {unticked && (
              <td data-column="tick">
                <input
                  ref={(box) => {
                    if (box) box.indeterminate = ticked > 0 && ticked < waiting.length;
                  }}
                  type="checkbox"
                  aria-label="All rows"
                  checked={ticked > 0}
                  onChange={() => tick(waiting, ticked < waiting.length)}
                />
              </td>
            )}
            <th scope="col" data-column="number">
              Row
            </th>
            {columns.map((name) => (
              <th key={name} scope="col">
                {labelOf(name)}
              </th>
            ))}
            {begun && (
              <>
                <th scope="col" data-column="state">
                  State
                </th>
                <th scope="col" data-column="result">
                  Result
                </th>
                <th scope="col" data-column="thread">
                  Thread
                </th>
              </>
            )}
          </tr>
        </thead>
        <tbody style={{ height: virtual.getTotalSize(), paddingTop: items[0]?.start }}>
          {items.map(({ index }) => {
            const row = rows[index];
            if (!row) return null;
            const { number, values, state, thread, note } = row;
            return (
              <tr key={number} ref={virtual.measureElement} data-index={index} aria-rowindex={index + 2}>
                {unticked && (
                  <td data-column="tick">
                    {state === "waiting" && (
                      <input
                        type="checkbox"
                        aria-label={`Row ${number}`}
                        checked={!unticked.has(number)}
                        onChange={({ target }) => tick([number], target.checked)}
                      />
                    )}
                  </td>
                )}
                <th scope="row" data-column="number">
                  {number}
                </th>
                {columns.map((name, place) => (
                  <td key={name} dir="auto">
                    {values[place]}
                  </td>
                ))}
                {begun && (
                  <>
                    <td data-column="state">
                      <State state={state} />
                    </td>
                    <td data-column="result">{note || outputInWords(row)}</td>
                    <td data-column="thread">
                      {thread && (
                        <ThreadLink thread={thread} label={`Open row ${number}`} gone="Deleted">
                          {state === "needs_person" ? "Answer" : "Open"}
                        </ThreadLink>
                      )}
                    </td>
                  </>
                )}
              </tr>
            );
          })}
        </tbody>
      </table>
    </div>
  );
}
