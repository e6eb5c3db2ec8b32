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
  const context = canvas.getContext("2d");
  if (!context) return;
  context.imageSmoothingQuality = "medium";
  context.drawImage(frame, 0, 0, width, height);
}

function onVisibilityChange(listener: () => void) {
  document.addEventListener("visibilitychange", listener);
  return () => document.removeEventListener("visibilitychange", listener);
}
