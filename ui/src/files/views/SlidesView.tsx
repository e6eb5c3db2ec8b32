import { useVirtualizer } from "@tanstack/react-virtual";
import { Presentation } from "lucide-react";
import { useRef } from "react";
import { counted } from "../../controls/formats";
import type { PreviewContent, SlidePreview } from "../../generated/protocol";
import { Placeholder } from "../Placeholder";
import { Frame } from "./Frame";
import { useSize } from "./useSize";
import "./SlidesView.css";

/** In pixels, of the two margins together, and of what is below a slide that has no notes. */
const MARGINS = 40;
const CAPTION = 44;

export default function SlidesView({ width, height, slides }: Extract<PreviewContent, { type: "slides" }>) {
  const scroller = useRef<HTMLDivElement>(null);
  const [column, room] = useSize();
  const scale = Math.max(0, room.width - MARGINS) / width;
  const list = useVirtualizer({
    count: room.width > 0 ? slides.length : 0,
    getScrollElement: () => scroller.current,
    estimateSize: () => height * scale + CAPTION,
    paddingStart: MARGINS / 2,
  });

  if (slides.length === 0) {
    return (
      <Placeholder icon={Presentation} heading="This presentation has no slides">
        <p>Ask Errand to add some.</p>
      </Placeholder>
    );
  }
  return (
    <>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls. */}
      <div ref={scroller} className="preview-stage preview-desk slides" tabIndex={0}>
        <div ref={column} style={{ height: list.getTotalSize() }}>
          {list.getVirtualItems().map(({ index, start }) => {
            const { html, notes, hidden } = slides[index] as SlidePreview;
            return (
              <figure key={index} ref={list.measureElement} data-index={index} style={{ top: start }}>
                <div className="slide" style={{ height: height * scale }}>
                  <Frame
                    html={`<body style="margin: 0; overflow: hidden">${html}`}
                    title={`Slide ${index + 1}`}
                    tabIndex={-1}
                    style={{ width, height, scale }}
                  />
                </div>
                <figcaption>
                  <span>
                    {index + 1}
                    {hidden && " · Hidden"}
                  </span>
                  <p dir="auto">{notes}</p>
                </figcaption>
              </figure>
            );
          })}
        </div>
      </div>
      <p className="side-footer">{counted(slides.length, "slide")}</p>
    </>
  );
}
