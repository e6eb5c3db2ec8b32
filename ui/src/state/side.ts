// What each thread's right panel shows.

import type { Event, ThreadId } from "../generated/protocol";
import { browserOf, drivenBrowser, isBrowsing, shownBrowser, threadOf } from "./browsers";
import type { Mirror } from "./mirror";
import { selectOpenThread, useMirror, useSession } from "./stores";

export type SideView = "browser" | "files" | "preview";

export interface Side {
  view: SideView;
  hidden?: boolean;
  /** The file last previewed. */
  path?: string;
  /** The browser last chosen for the live view. */
  browser?: ThreadId;
  /** The view came up by itself, so the browser may take its place again. */
  unasked?: boolean;
}

const AT_FIRST: Side = { view: "browser" };

const sideOf = (thread: ThreadId) => useSession.getState().sides[thread] ?? AT_FIRST;

function change(thread: ThreadId, part: Partial<Side>) {
  const side = { ...sideOf(thread), hidden: false, unasked: false, ...part };
  useSession.setState(({ sides }) => ({ sides: { ...sides, [thread]: side } }));
}

export const showSide = (thread: ThreadId, view: SideView) => change(thread, { view });
export const showPreview = (thread: ThreadId, path: string) => change(thread, { view: "preview", path });
export const watchBrowser = (browser: ThreadId) => change(threadOf(browser), { view: "browser", browser });
export const hideSide = (thread: ThreadId) => change(thread, { hidden: true });

export function toggleSide(thread: ThreadId) {
  const side = sideOf(thread);
  const browsing = isBrowsing(useMirror.getState().browsers, thread);
  if (shownView(side, browsing)) hideSide(thread);
  else showSide(thread, side.view === "browser" && !browsing ? "files" : side.view);
}

export function useShownView(thread: ThreadId): SideView | undefined {
  const browsing = useMirror((mirror) => isBrowsing(mirror.browsers, thread));
  return useSession((session) => shownView(session.sides[thread] ?? AT_FIRST, browsing));
}

export function useShownBrowser(thread: ThreadId): ThreadId {
  const chosen = useSession((session) => session.sides[thread]?.browser);
  return useMirror((mirror) => shownBrowser(mirror.browsers, thread, chosen));
}

function shownView({ view, hidden }: Side, browsing: boolean): SideView | undefined {
  return hidden || (view === "browser" && !browsing) ? undefined : view;
}

export function followEvent(event: Event) {
  if (event.type !== "browser" && event.type !== "entry") return;
  const thread = threadOf(event.thread);
  const part = changeAfter(event, sideOf(thread), useMirror.getState());
  if (part) change(thread, part);
}

/** The panel follows the run, but never takes away the browser that the person drives or a view that they chose. */
export function changeAfter(event: Event, side: Side, mirror: Mirror): Partial<Side> | undefined {
  if (event.type === "browser" && side.hidden) {
    return side.view === "browser" && !isBrowsing(mirror.browsers, threadOf(event.thread))
      ? { hidden: false }
      : undefined;
  }
  if (event.type !== "entry") return undefined;
  const body = event.entry.body.type === "subagent" ? event.entry.body.body : event.entry.body;
  const driving = drivenBrowser(mirror.browsers, event.thread) !== undefined;
  if (body.type === "question_asked" && body.asker && !driving) {
    return { ...side, browser: browserOf(event.thread, body.asker.agent) };
  }
  if (body.type === "file_presented" && event.thread === selectOpenThread(mirror)) {
    return driving ? undefined : { view: "preview", path: body.file.path, unasked: true };
  }
  const browses = body.type === "model_replied" && body.calls.some(({ name }) => name.startsWith("browser_"));
  const putAside = side.unasked || (side.hidden && side.view !== "browser");
  return browses && putAside ? { view: "browser" } : undefined;
}
