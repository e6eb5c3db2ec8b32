// A thread's browsers: its own, and one for each subagent at work, named `THREAD/NUMBER`.

import type { BrowserState, Entry, ThreadId } from "../generated/protocol";

type Browsers = Record<ThreadId, BrowserState>;

export const browserOf = (thread: ThreadId, agent?: number) => (agent === undefined ? thread : `${thread}/${agent}`);

export const threadOf = (browser: ThreadId) => browser.replace(/\/.*/, "");

/** While the person has the browser it counts as open, even with no tab, so that they can hand it back. */
export function isOpen(browser: BrowserState | undefined): boolean {
  return browser !== undefined && (browser.driver !== "agent" || browser.tabs.length > 0);
}

/** The thread's own comes first, then the others in the order in which they opened. */
export function openBrowsers(browsers: Browsers, thread: ThreadId): ThreadId[] {
  const others = Object.keys(browsers).filter((id) => id.startsWith(`${thread}/`));
  return [thread, ...others].filter((id) => isOpen(browsers[id]));
}

export const isBrowsing = (browsers: Browsers, thread: ThreadId) => openBrowsers(browsers, thread).length > 0;

/** One that the person has taken over. */
export function drivenBrowser(browsers: Browsers, thread: ThreadId): ThreadId | undefined {
  return openBrowsers(browsers, thread).find((id) => browsers[id]?.driver !== "agent");
}

/** The one for the live view, which is the `chosen` one for as long as that is open. */
export function shownBrowser(browsers: Browsers, thread: ThreadId, chosen?: ThreadId): ThreadId {
  const open = openBrowsers(browsers, thread);
  return open.find((id) => id === chosen) ?? drivenBrowser(browsers, thread) ?? open[0] ?? thread;
}

/** The subagents' titles by their browsers, in the order of their cards. */
export function subagentTitles(thread: ThreadId, log: Entry[]): Map<ThreadId, string> {
  const titles = new Map<ThreadId, string>();
  for (const { body } of log) {
    if (body.type !== "subagent" || body.body.type !== "delegated") continue;
    titles.set(browserOf(thread, body.agent), body.body.title);
  }
  return titles;
}
