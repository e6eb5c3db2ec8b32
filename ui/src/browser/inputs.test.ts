import { expect, test } from "vitest";
import { keyInput, mouseInput, wheelInput } from "./inputs";

const frame = { left: 100, top: 50, width: 400, height: 200 };
const noModifiers = { ctrlKey: false, shiftKey: false, altKey: false, metaKey: false };
const press = (key: string, more = {}) => ({ key, code: "", getModifierState: () => false, ...noModifiers, ...more });

test("points are fractions of the frame, and a drag past its edge stays on it", () => {
  const event = { clientX: 200, clientY: 150, button: 0, buttons: 1, detail: 2, ...noModifiers, shiftKey: true };
  expect(mouseInput("down", event, frame)).toMatchObject({ x: 0.25, y: 0.5, clicks: 2, modifiers: ["Shift"] });
  expect(mouseInput("move", { ...event, clientX: 0, clientY: 900 }, frame)).toMatchObject({ x: 0, y: 1, clicks: 0 });
});

test("a wheel's lines and pages become pixels", () => {
  const turn = (deltaMode: number) => wheelInput({ clientX: 0, clientY: 0, deltaX: 0, deltaY: 2, deltaMode }, frame);
  expect([0, 1, 2].map(turn)).toMatchObject([{ delta_y: 2 }, { delta_y: 80 }, { delta_y: 400 }]);
});

test("a key carries its modifiers", () => {
  expect(keyInput(press("a", { ctrlKey: true }), false)).toEqual({ type: "key", key: "a", modifiers: ["Control"] });
  const backTab = press("Unidentified", { code: "Tab", shiftKey: true });
  expect(keyInput(backTab, false)).toMatchObject({ key: "Tab", modifiers: ["Shift"] });
});

test("modifiers, accents and pastes are not sent as keys", () => {
  const silent = [
    press("Shift", { shiftKey: true }),
    press("Dead"),
    press("v", { ctrlKey: true }),
    press("м", { code: "KeyV", ctrlKey: true }),
    press("Insert", { shiftKey: true }),
  ];
  for (const each of silent) expect(keyInput(each, false)).toBeUndefined();
  expect(keyInput(press("v", { metaKey: true }), true)).toBeUndefined();
  expect(keyInput(press("v"), false)).toBeDefined();
});

test("a character chosen with AltGr or Option is plain typing", () => {
  const altGr = press("@", { ctrlKey: true, altKey: true, getModifierState: () => true });
  expect(keyInput(altGr, false)).toMatchObject({ key: "@", modifiers: [] });
  expect(keyInput(press("@", { altKey: true }), true)).toMatchObject({ modifiers: [] });
  expect(keyInput(press("ArrowLeft", { altKey: true }), true)).toMatchObject({ modifiers: ["Alt"] });
});
