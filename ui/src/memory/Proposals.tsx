import type { ThreadId } from "../generated/protocol";

/** What a thread would like to remember, at the end of its chat. */
export function Proposals(_: { thread: ThreadId }) {
  return null;
}
