import { parseAsync, renderDocument } from "docx-preview";
import { useCallback, useState } from "react";
import { previewBytes, type ThreadFile } from "../../host/files";
import { Loading } from "../Placeholder";
import { Frame } from "./Frame";
import { useLoaded } from "./useLoaded";
import { useSize } from "./useSize";
import { Zoom } from "./Zoom";

// An embedded chunk would become a frame of its own, and the page's frame can load no `blob:` address.
const OPTIONS = { renderAltChunks: false, useBase64URL: true };
const A4_POINTS = 595;
const MARGIN = 24;
const LARGEST_FIT = 1.25;

const PAGES = `
  html { scrollbar-color: #8888 transparent; scrollbar-width: thin }
  body { margin: 0 }
  body .docx-wrapper { min-width: fit-content; padding: ${MARGIN}px ${MARGIN}px 0; background: none }
  body .docx-wrapper > section.docx { margin-bottom: ${MARGIN}px; box-shadow: 0 1px 5px #0003 }`;

/** The nodes never join the app's own page. */
async function layOut(file: ThreadFile) {
  const holder = document.createElement("div");
  holder.append(...(await renderDocument(await parseAsync(await previewBytes(file), OPTIONS), OPTIONS)));
  // A font's name could otherwise end its style sheet, once that is written out as HTML.
  for (const sheet of holder.querySelectorAll("style")) sheet.textContent = sheet.textContent.replaceAll("<", "\\3c ");
  const pages = [...holder.querySelectorAll<HTMLElement>("section.docx")];
  for (const { style } of pages) style.width ||= `${A4_POINTS}pt`;
  const points = pages.reduce((widest, { style }) => Math.max(widest, Number.parseFloat(style.width)), 0);
  return { html: `<body>${holder.innerHTML}<style>${PAGES}</style>`, width: (points * 4) / 3 + 3 * MARGIN };
}

export default function DocxView({ thread, path }: ThreadFile) {
  const laidOut = useLoaded(useCallback(() => layOut({ thread, path }), [thread, path]));
  const [stage, room] = useSize();
  const [zoom, setZoom] = useState<number>();
  if (!laidOut) return <Loading>Laying out the pages</Loading>;
  const scale = zoom ?? (Math.min(LARGEST_FIT, room.width / laidOut.width) || 1);
  const extent = `${100 / scale}%`;

  return (
    <>
      <div ref={stage} className="preview-stage preview-desk" style={{ overflow: "clip" }}>
        <Frame html={laidOut.html} title="The document" style={{ width: extent, height: extent, scale }} />
      </div>
      <div className="side-footer">
        <p className="footer-text truncate">Page breaks may differ in print.</p>
        <Zoom scale={scale} onZoom={setZoom} />
      </div>
    </>
  );
}
