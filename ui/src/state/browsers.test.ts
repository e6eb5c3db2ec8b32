import { expect, test } from "vitest";
import type { Driver, Event } from "../generated/protocol";
import { shownBrowser } from "./browsers";
import { applyEvent, emptyMirror } from "./mirror";

function browser(thread: string, open = true, driver: Driver = "agent"): Event {
  const tabs = open ? [{ title: "", url: "", active: true, loading: false }] : [];
  return { type: "browser", thread, state: { tabs, highlight: null, driver, dialog: null, sign_in_offer: null } };
}

const shown = (chosen: string | undefined, ...events: Event[]) =>
  shownBrowser(events.reduce(applyEvent, emptyMirror).browsers, "a", chosen);

test("with no page of the main agent's, the view stays with the subagent that opened one first", () => {
  const crew = [browser("ab"), browser("a", false), browser("a/1", false), browser("a/2"), browser("a/1")];
  expect(shown(undefined, ...crew)).toBe("a/2");
  expect(shown(undefined, ...crew, browser("a"))).toBe("a");
});

test("a chosen browser is shown until it closes, and then one that the person drives", () => {
  const crew = [browser("a"), browser("a/1"), browser("a/2", true, "person")];
  expect(shown("a/1", ...crew)).toBe("a/1");
  expect(shown("a/1", ...crew, browser("a/1", false))).toBe("a/2");
});
