const SHORTEST_REST_MS = 150;
const LONGEST_REST_MS = 2000;

/**
 * Runs `work` at once, then rests for four times as long as it took. Calls made meanwhile become a single one after the
 * rest, so a batch that changes many times a second leaves the window free and its last change is never missed.
 */
export function paced(work: () => Promise<void>): () => void {
  let busy = false;
  let asked = false;
  return async () => {
    asked = true;
    if (busy) return;
    busy = true;
    while (asked) {
      asked = false;
      const began = Date.now();
      await work();
      const rest = Math.min(LONGEST_REST_MS, Math.max(SHORTEST_REST_MS, 4 * (Date.now() - began)));
      await new Promise((resolve) => setTimeout(resolve, rest));
    }
    busy = false;
  };
}
