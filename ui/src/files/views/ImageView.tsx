import { useCallback, useState } from "react";
import { previewBytes, type ThreadFile } from "../../host/files";
import { extensionOf, nameOf } from "../names";
import { Loading } from "../Placeholder";
import { useLoaded, whenUnwanted } from "./useLoaded";
import { useSize } from "./useSize";
import { Zoom } from "./Zoom";
import "./ImageView.css";

const MARGINS = 40;

/** As an image, an SVG runs no script and loads nothing. */
async function decode(file: ThreadFile, unwanted: AbortSignal) {
  const drawing = extensionOf(file.path) === "svg";
  const image = new Image();
  image.src = URL.createObjectURL(new Blob([await previewBytes(file)], { type: drawing ? "image/svg+xml" : "" }));
  whenUnwanted(unwanted, () => URL.revokeObjectURL(image.src));
  await image.decode();
  return { address: image.src, width: image.naturalWidth || 300, height: image.naturalHeight || 150, drawing };
}

export function ImageView({ thread, path }: ThreadFile) {
  const image = useLoaded(useCallback((unwanted: AbortSignal) => decode({ thread, path }, unwanted), [thread, path]));
  const [stage, room] = useSize();
  const [zoom, setZoom] = useState<number>();
  if (!image) return <Loading>Opening the image</Loading>;
  const { address, width, height, drawing } = image;
  const fit = Math.min((room.width - MARGINS) / width, (room.height - MARGINS) / height, drawing ? 4 : 1);
  const scale = zoom ?? Math.max(0, fit);

  return (
    <>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls. */}
      <div ref={stage} className="preview-stage preview-desk picture" tabIndex={0}>
        <img
          src={address}
          alt={nameOf(path)}
          draggable={false}
          style={{ width: width * scale, height: height * scale }}
        />
      </div>
      <div className="side-footer">
        <p className="footer-text">
          {width} × {height}
        </p>
        <Zoom scale={scale} onZoom={setZoom} />
      </div>
    </>
  );
}
