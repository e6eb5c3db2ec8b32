// One sheet, of which only the rows and columns on the screen are drawn.

import { useVirtualizer } from "@tanstack/react-virtual";
import { memo, useMemo, useRef } from "react";
import type { ColumnPreview, SheetPreview } from "../../generated/protocol";
import { type SheetSource, useRows } from "./useRows";

/** A spreadsheet's own limit. Many more would be taller than the webview can lay out. */
export const MOST_ROWS = 1_048_576;
const ROW_HEIGHT = 28;
const PADDING = 26;
const [NARROWEST, WIDEST] = [64, 360];

interface Column extends ColumnPreview {
  /** Its place in a row, after the row's number. */
  place: number;
  width: number;
}

export function Grid(source: SheetSource) {
  const { sheet } = source;
  const scroller = useRef<HTMLDivElement>(null);
  const getScrollElement = () => scroller.current;
  const columns = useMemo(() => fitted(sheet), [sheet]);
  const gutter = PADDING + 8 * Math.max(2, String(sheet.row_count + sheet.title.length).length);
  const count = Math.min(sheet.row_count, MOST_ROWS);
  const down = useVirtualizer({ count, getScrollElement, estimateSize: () => ROW_HEIGHT, overscan: 6 });
  const across = useVirtualizer({
    horizontal: true,
    count: columns.length,
    getScrollElement,
    estimateSize: (index) => columns[index]?.width ?? 0,
    overscan: 2,
  });

  const [rows, spans] = [down.getVirtualItems(), across.getVirtualItems()];
  const rowAt = useRows(source, rows[0]?.index ?? 0, rows.at(-1)?.index ?? 0);
  const [left, right] = [spans[0]?.index ?? 0, spans.at(-1)?.index ?? 0];
  const shown = useMemo(() => columns.slice(left, right + 1), [columns, left, right]);
  const skipped = spans[0]?.start ?? 0;
  const width = gutter + columns.reduce((sum, { width }) => sum + width, 0);

  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls.
    <div ref={scroller} className="preview-stage grid" tabIndex={0}>
      <table aria-rowcount={count + 1} style={{ width, height: (count + 1) * ROW_HEIGHT }}>
        <thead>
          <tr aria-rowindex={1}>
            <td style={{ width: gutter, marginRight: skipped }} />
            {shown.map(({ place, name, numeric, width }) => (
              <th key={place} scope="col" data-numeric={numeric} title={name} style={{ width }}>
                {name}
              </th>
            ))}
          </tr>
        </thead>
        <tbody style={{ paddingTop: rows[0]?.start }}>
          {rows.map(({ index }) => (
            <Row key={index} index={index} cells={rowAt(index)} columns={shown} gutter={gutter} skipped={skipped} />
          ))}
        </tbody>
      </table>
    </div>
  );
}

interface RowProps {
  index: number;
  /** Absent until they arrive. */
  cells?: string[];
  columns: Column[];
  gutter: number;
  /** The width of the columns that are off the screen to the left. */
  skipped: number;
}

const Row = memo(function Row({ index, cells, columns, gutter, skipped }: RowProps) {
  return (
    <tr aria-rowindex={index + 2}>
      <th scope="row" style={{ width: gutter, marginRight: skipped }}>
        {cells?.[0]}
      </th>
      {columns.map(({ place, numeric, width }) => (
        <td key={place} data-numeric={numeric} style={{ width }} onPointerEnter={explainIfCut}>
          {cells?.[place]}
        </td>
      ))}
    </tr>
  );
});

function explainIfCut({ currentTarget: cell }: { currentTarget: HTMLElement }) {
  cell.title = cell.scrollWidth > cell.clientWidth ? cell.textContent : "";
}

function fitted({ columns, first_rows }: SheetPreview): Column[] {
  const ruler = document.createElement("canvas").getContext("2d") as CanvasRenderingContext2D;
  ruler.font = `600 13px ${getComputedStyle(document.body).fontFamily}`;
  // Digits are drawn at one width, which is that of the zero.
  const measure = (text: string) => ruler.measureText(text.slice(0, 100).replace(/\d/g, "0")).width;
  return columns.map((column, index) => {
    const place = index + 1;
    const longest = [...new Set(first_rows.map((row) => row[place] ?? ""))].sort((a, b) => b.length - a.length);
    // Numbers tend to grow down a table, and one that is cut short misleads.
    const samples = longest.slice(0, 5).map((text) => (/\d$/.test(text) ? `${text}000` : text));
    const needed = Math.ceil(Math.max(...[column.name, ...samples].map(measure))) + PADDING;
    return { ...column, place, width: Math.min(WIDEST, Math.max(NARROWEST, needed)) };
  });
}
