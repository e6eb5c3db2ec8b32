import { expect, test, vi } from "vitest";
import type { BrowserState, EntryBody, Event } from "../generated/protocol";
import { emptyMirror, type Mirror } from "./mirror";
import { changeAfter } from "./side";

vi.mock("zustand/middleware", () => ({ persist: (create: unknown) => create }));

const logged = (body: EntryBody, thread = "a"): Event => ({
  type: "entry",
  thread,
  entry: { seq: 1, created_at: 0, body },
});
const presented: EntryBody = { type: "file_presented", file: { path: "a.pdf", size: 1, modified_at: 0 }, copy: null };
const calls = [{ id: "1", name: "browser_click", arguments: "{}" }];
const browses = logged({ type: "model_replied", text: "", reasoning: "", calls, usage: null });
const open: Mirror = { ...emptyMirror, log: { thread: "a", entries: [], loaded: true } };

test("a presented file opens by itself, in the open thread, unless the person drives the browser", () => {
  expect(changeAfter(logged(presented), { view: "browser" }, open)).toMatchObject({ view: "preview", path: "a.pdf" });
  expect(changeAfter(logged(presented, "b"), { view: "browser" }, open)).toBeUndefined();
  const driving = { ...open, browsers: { a: { driver: "person" } as BrowserState } };
  expect(changeAfter(logged(presented), { view: "browser" }, driving)).toBeUndefined();
});

test("browsing takes the panel back only from a preview that nobody asked for", () => {
  expect(changeAfter(browses, { view: "preview", unasked: true }, open)).toEqual({ view: "browser" });
  expect(changeAfter(browses, { view: "preview" }, open)).toBeUndefined();
  expect(changeAfter(browses, { view: "browser", hidden: true }, open)).toBeUndefined();
});
