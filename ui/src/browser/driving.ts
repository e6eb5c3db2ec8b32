// Passing a thread's browser between Errand and the person.

import type { BrowserInput, Dropdown, ThreadId } from "../generated/protocol";
import { execute } from "../host/commands";
import { COMPOSER_ID, focusField } from "../shell/focus";
import { watchBrowser } from "../state/side";
import { InputQueue } from "./inputQueue";

const queues = new Map<ThreadId, InputQueue<Dropdown | null>>();

export function sendInput(thread: ThreadId, input: BrowserInput): Promise<Dropdown | null> {
  const queue = queues.get(thread) ?? new InputQueue((input) => execute({ type: "send_input", thread, input }));
  queues.set(thread, queue);
  return queue.push(input);
}

export async function takeOver(thread: ThreadId) {
  watchBrowser(thread);
  await execute({ type: "take_over", thread });
}

export async function openRealWindow(thread: ThreadId) {
  watchBrowser(thread);
  await finishInputs(thread);
  await execute({ type: "open_real_window", thread });
}

export async function handBack(thread: ThreadId) {
  await finishInputs(thread);
  await execute({ type: "hand_back", thread });
  focusField(COMPOSER_ID);
}

/** The last keys typed may still be on their way to the page. */
async function finishInputs(thread: ThreadId) {
  await queues.get(thread)?.drained();
  queues.delete(thread);
}
