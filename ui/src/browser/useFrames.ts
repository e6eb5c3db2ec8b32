import { useEffect, useRef, useState, useSyncExternalStore } from "react";
import type { ThreadId } from "../generated/protocol";
import { watchFrames } from "../host/frames";

/** Paints a thread's browser on a canvas. Frames stream only while this is mounted in a window that shows. */
export function useFrames(thread: ThreadId) {
  const canvas = useRef<HTMLCanvasElement>(null);
  const [painted, setPainted] = useState(false);
  const hidden = useSyncExternalStore(onVisibilityChange, () => document.hidden);

  useEffect(() => {
    const target = canvas.current;
    if (hidden || !target) return;
    let frame: ImageBitmap | undefined;
    const resizing = new ResizeObserver(() => frame && draw(frame, target));
    resizing.observe(target);

    const unwatch = watchFrames(thread, async (jpeg) => {
      const next = await createImageBitmap(jpeg);
      frame?.close();
      frame = next;
      draw(frame, target);
      setPainted(true);
      await new Promise(requestAnimationFrame);
    });
    return () => {
      unwatch();
      resizing.disconnect();
      frame?.close();
    };
  }, [thread, hidden]);

  return { canvas, painted };
}

/** Draws at the size shown, as the webview's own scaling of a canvas makes small text ragged. */
function draw(frame: ImageBitmap, canvas: HTMLCanvasElement) {
  const width = Math.round(canvas.clientWidth * devicePixelRatio);
  const height = Math.round((width * frame.height) / frame.width);
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  canvas.getContext("2d")?.drawImage(halvedToward(width, frame), 0, 0, width, height);
}

/** WebKitGTK blends only neighbouring pixels, so shrinking by more than half at once drops the strokes of letters. */
function halvedToward(width: number, picture: ImageBitmap | HTMLCanvasElement): CanvasImageSource {
  if (width < 1 || picture.width <= 2 * width) return picture;
  const half = Object.assign(document.createElement("canvas"), {
    width: picture.width / 2,
    height: picture.height / 2,
  });
  half.getContext("2d")?.drawImage(picture, 0, 0, half.width, half.height);
  return halvedToward(width, half);
}

function onVisibilityChange(listener: () => void) {
  document.addEventListener("visibilitychange", listener);
  return () => document.removeEventListener("visibilitychange", listener);
}
