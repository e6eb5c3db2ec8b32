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
    return watchFrames(thread, async (jpeg) => {
      const frame = await createImageBitmap(jpeg);
      if (target.width !== frame.width) target.width = frame.width;
      if (target.height !== frame.height) target.height = frame.height;
      target.getContext("2d")?.drawImage(frame, 0, 0);
      frame.close();
      setPainted(true);
      await new Promise(requestAnimationFrame);
    });
  }, [thread, hidden]);

  return { canvas, painted };
}

function onVisibilityChange(listener: () => void) {
  document.addEventListener("visibilitychange", listener);
  return () => document.removeEventListener("visibilitychange", listener);
}
