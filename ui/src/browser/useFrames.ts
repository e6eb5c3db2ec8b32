import { type RefObject, useEffect, useRef, useState, useSyncExternalStore } from "react";
import type { ThreadId } from "../generated/protocol";
import { watchFrames } from "../host/frames";

const SETTLING_MS = 100;

/** Paints a thread's browser on a canvas. Frames stream only while this is mounted in a window that shows. */
export function useFrames(thread: ThreadId) {
  const canvas = useRef<HTMLCanvasElement>(null);
  const [painted, setPainted] = useState(false);
  const hidden = useSyncExternalStore(onVisibilityChange, () => document.hidden);
  const width = useSettledWidth(canvas);

  useEffect(() => {
    const target = canvas.current;
    if (hidden || !target || !width) return;
    return watchFrames(thread, width, async (jpeg) => {
      const frame = await createImageBitmap(jpeg);
      const { width, height } = frame;
      if (target.width !== width || target.height !== height) Object.assign(target, { width, height });
      target.getContext("2d")?.drawImage(frame, 0, 0);
      frame.close();
      setPainted(true);
      await new Promise(requestAnimationFrame);
    });
  }, [thread, hidden, width]);

  return { canvas, painted };
}

/** In the screen's pixels. Frames come at this size, as the webview's own scaling makes small text ragged. */
function useSettledWidth(element: RefObject<HTMLElement | null>): number {
  const [width, setWidth] = useState(0);
  useEffect(() => {
    const target = element.current;
    if (!target) return;
    let timer: ReturnType<typeof setTimeout> | undefined;
    const measure = () => setWidth(Math.round(target.clientWidth * devicePixelRatio));
    const resizing = new ResizeObserver(() => {
      clearTimeout(timer);
      timer = setTimeout(measure, SETTLING_MS);
    });
    measure();
    resizing.observe(target);
    return () => {
      clearTimeout(timer);
      resizing.disconnect();
    };
  }, [element]);
  return width;
}

function onVisibilityChange(listener: () => void) {
  document.addEventListener("visibilitychange", listener);
  return () => document.removeEventListener("visibilitychange", listener);
}
