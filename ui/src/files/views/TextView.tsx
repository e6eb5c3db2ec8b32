import { useVirtualizer } from "@tanstack/react-virtual";
import { type CSSProperties, memo, useMemo, useRef } from "react";
import { CopyButton } from "../../controls/CopyButton";
import { counted } from "../../controls/formats";
import { extensionOf } from "../names";
import { blocksOf, type Line } from "./lines";
import "./TextView.css";

const LINE_HEIGHT = 20;

interface TextViewProps {
  path: string;
  text: string;
  note: string | null;
}

export default function TextView({ path, text, note }: TextViewProps) {
  const blocks = useMemo(() => blocksOf(text, extensionOf(path)), [text, path]);
  const lines = useMemo(() => blocks.flat().findLast(({ number }) => number)?.number ?? 0, [blocks]);
  const scroller = useRef<HTMLDivElement>(null);
  const list = useVirtualizer({
    count: blocks.length,
    getScrollElement: () => scroller.current,
    estimateSize: (index) => (blocks[index]?.length ?? 0) * LINE_HEIGHT,
    paddingStart: 12,
    paddingEnd: 12,
  });
  const style = { height: list.getTotalSize(), "--digits": String(lines).length } as CSSProperties;

  return (
    <>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls. */}
      <div ref={scroller} className="preview-stage code" tabIndex={0}>
        <div style={style}>
          {list.getVirtualItems().map(({ index, start }) => (
            <div key={index} ref={list.measureElement} className="code-block" data-index={index} style={{ top: start }}>
              <Block lines={blocks[index] as Line[]} />
            </div>
          ))}
        </div>
      </div>
      <div className="side-footer">
        <p className="footer-text">{note ?? counted(lines, "line")}</p>
        <CopyButton label="Copy the text" text={text} />
      </div>
    </>
  );
}

// biome-ignore-start lint/suspicious/noArrayIndexKey: lines and their pieces never move.
const Block = memo(function Block({ lines }: { lines: Line[] }) {
  return lines.map(({ number, pieces }, index) => (
    <p key={index} data-number={number}>
      {pieces.length === 0 && <br />}
      {pieces.map(({ text, kind }, index) => (
        <span key={index} className={kind}>
          {text}
        </span>
      ))}
    </p>
  ));
});
// biome-ignore-end lint/suspicious/noArrayIndexKey: as above.
