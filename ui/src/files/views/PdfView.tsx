import { AnnotationMode, getDocument, type PDFDocumentProxy, PDFWorker } from "pdfjs-dist/legacy/build/pdf.mjs";
import PdfWorker from "pdfjs-dist/legacy/build/pdf.worker.mjs?worker";
import viewerStyles from "pdfjs-dist/legacy/web/pdf_viewer.css?inline";
import { useCallback, useEffect, useRef, useState } from "react";
import { previewBytes, type ThreadFile } from "../../host/files";
import { Loading } from "../Placeholder";
import { useLoaded, whenUnwanted } from "./useLoaded";
import { Zoom } from "./Zoom";
import "./PdfView.css";

// The viewer looks for the library in a global as it loads, so it must come second.
const { EventBus, PDFViewer } = await import("pdfjs-dist/legacy/web/pdf_viewer.mjs");

// Its styles are confined, as their class names are as plain as the app's.
const styles = new CSSStyleSheet();
styles.replaceSync(`.pdf { ${viewerStyles.replaceAll(":root", "&")} }`);
document.adoptedStyleSheets = [...document.adoptedStyleSheets, styles];

const data = (folder: string) => new URL(`/pdf/${folder}/`, location.href).href;

async function open(file: ThreadFile, unwanted: AbortSignal) {
  // A worker of its own can be ended, however long this file would keep it busy. It first gets time to tidy up.
  const port = new PdfWorker();
  whenUnwanted(unwanted, () => setTimeout(() => port.terminate(), 1000));
  const bytes = await previewBytes(file);
  const task = getDocument({
    data: bytes,
    worker: PDFWorker.create({ port }),
    cMapUrl: data("cmaps"),
    standardFontDataUrl: data("standard_fonts"),
    wasmUrl: data("wasm"),
    useWasm: false,
  });
  whenUnwanted(unwanted, () => task.destroy());
  return task.promise;
}

export default function PdfView({ thread, path }: ThreadFile) {
  const pdf = useLoaded(useCallback((unwanted: AbortSignal) => open({ thread, path }, unwanted), [thread, path]));
  return pdf ? <Pages pdf={pdf} /> : <Loading>Opening the PDF</Loading>;
}

function Pages({ pdf }: { pdf: PDFDocumentProxy }) {
  const scroller = useRef<HTMLDivElement>(null);
  const zoomTo = useRef<(scale?: number) => void>(undefined);
  const [page, setPage] = useState(1);
  const [scale, setScale] = useState(1);

  useEffect(() => {
    const container = scroller.current as HTMLDivElement;
    const [eventBus, ended] = [new EventBus(), new AbortController()];
    // Forms are drawn but cannot be filled, and with no link service a link leads nowhere.
    const options = { container, eventBus, annotationMode: AnnotationMode.ENABLE, abortSignal: ended.signal };
    const viewer = new PDFViewer({ ...options, enableAutoLinking: false });
    let chosen: number | undefined;
    const apply = () => {
      const atTop = container.scrollTop === 0;
      if (viewer.pagesCount > 0) viewer.currentScaleValue = String(chosen ?? "page-width");
      // The viewer would scroll past the margin above the first page.
      if (atTop) container.scrollTop = 0;
      viewer.update();
    };
    zoomTo.current = (scale) => {
      chosen = scale;
      apply();
    };
    const resizing = new ResizeObserver(apply);
    eventBus.on("pagesinit", () => resizing.observe(container));
    eventBus.on("pagechanging", () => setPage(viewer.currentPageNumber));
    eventBus.on("scalechanging", () => setScale(viewer.currentScale));
    viewer.setDocument(pdf);
    return () => {
      resizing.disconnect();
      viewer.setDocument(null as never);
      ended.abort();
    };
  }, [pdf]);

  return (
    <>
      <div className="preview-stage preview-desk">
        {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls. */}
        <div ref={scroller} className="pdf" tabIndex={0}>
          <div className="pdfViewer" />
        </div>
      </div>
      <div className="side-footer">
        <p className="footer-text">
          Page {page} of {pdf.numPages}
        </p>
        <Zoom scale={scale} onZoom={(scale) => zoomTo.current?.(scale)} />
      </div>
    </>
  );
}
