import { Channel, invoke } from "@tauri-apps/api/core";
import type { ThreadId } from "../generated/protocol";

// The shell holds one watch, and calls may overtake each other, so each waits for the one before.
let lastCall: Promise<unknown> = Promise.resolve();

function inTurn(command: string, parameters?: Record<string, unknown>) {
  lastCall = lastCall.then(() => invoke(command, parameters)).catch(reportError);
}

/**
 * Streams a thread's browser, at most `width` pixels wide, until the returned function is called. The next frame waits
 * for `paint`.
 */
export function watchFrames(thread: ThreadId, width: number, paint: (jpeg: Blob) => Promise<void>): () => void {
  let watching = true;
  const channel = new Channel<ArrayBuffer>(async (bytes) => {
    if (watching) await paint(new Blob([bytes], { type: "image/jpeg" })).catch(reportError);
    if (watching) inTurn("frame_painted");
  });
  inTurn("watch_frames", { thread, width, channel });
  return () => {
    watching = false;
    inTurn("unwatch_frames");
  };
}
