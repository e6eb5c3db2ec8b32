// The window's mouse and keyboard events as inputs for the page.

import type { BrowserInput, MouseAction } from "../generated/protocol";

type Modifiers = Pick<KeyboardEvent, "ctrlKey" | "shiftKey" | "altKey" | "metaKey">;
type Point = Pick<MouseEvent, "clientX" | "clientY">;
type Frame = Pick<DOMRect, "left" | "top" | "width" | "height">;
type Press = Modifiers & Pick<KeyboardEvent, "key" | "code" | "getModifierState">;

export const LEAVE_KEYS = "Shift+Esc";

const LINE_PIXELS = 40;

/** Modifiers, and keys whose effect arrives later as text. */
const SILENT_KEYS =
  /^(Control|Shift|Alt|AltGraph|Meta|OS|Super|Hyper|Fn|(Caps|Num|Scroll)Lock|Compose|Dead|Process|Unidentified|)$/;

export function mouseInput(
  action: MouseAction,
  event: Point & Modifiers & Pick<MouseEvent, "button" | "buttons" | "detail">,
  frame: Frame,
): BrowserInput {
  const { button, buttons, detail } = event;
  const clicks = action === "move" ? 0 : clamp(detail, 1, 3);
  return { type: "mouse", action, ...within(frame, event), button, buttons, clicks, modifiers: modifiersOf(event) };
}

export function wheelInput(
  event: Point & Pick<WheelEvent, "deltaMode" | "deltaX" | "deltaY">,
  frame: Frame,
): BrowserInput {
  const pixels = [1, LINE_PIXELS, frame.height][event.deltaMode] ?? 1;
  return { type: "wheel", ...within(frame, event), delta_x: event.deltaX * pixels, delta_y: event.deltaY * pixels };
}

/** Nothing for a press that the window itself must turn into text, such as a paste or an accent. */
export function keyInput(press: Press, onMac: boolean): BrowserInput | undefined {
  // WebKitGTK has no name for Tab while Shift is held.
  const key = press.code === "Tab" ? "Tab" : press.key;
  if (SILENT_KEYS.test(key) || isPaste(press, onMac)) return undefined;
  // AltGr and a Mac's Option choose a character, which the page would take for a shortcut if they were passed on.
  const choosing = press.getModifierState("AltGraph") || (onMac && press.altKey && !press.ctrlKey && !press.metaKey);
  const held = choosing && [...key].length === 1 ? { ctrlKey: false, altKey: false } : press;
  const { shiftKey, metaKey } = press;
  return {
    type: "key",
    key,
    modifiers: modifiersOf({ ctrlKey: held.ctrlKey, altKey: held.altKey, shiftKey, metaKey }),
  };
}

export function leavesPage({ key, shiftKey }: Pick<KeyboardEvent, "key" | "shiftKey">): boolean {
  return key === "Escape" && shiftKey;
}

function isPaste({ key, code, ctrlKey, metaKey, altKey, shiftKey }: Press, onMac: boolean): boolean {
  // A layout without Latin letters keeps its shortcuts where they are on a US keyboard.
  const isV = key.toLowerCase() === "v" || (code === "KeyV" && key.charCodeAt(0) > 127);
  return (isV && (onMac ? metaKey : ctrlKey) && !altKey) || (key === "Insert" && shiftKey);
}

function modifiersOf({ ctrlKey, shiftKey, altKey, metaKey }: Modifiers): string[] {
  const held = { Control: ctrlKey, Shift: shiftKey, Alt: altKey, Meta: metaKey };
  return Object.entries(held).flatMap(([name, down]) => (down ? [name] : []));
}

/** A drag may leave the picture, and then follows its edge. */
function within({ left, top, width, height }: Frame, { clientX, clientY }: Point) {
  return { x: clamp((clientX - left) / width, 0, 1), y: clamp((clientY - top) / height, 0, 1) };
}

function clamp(value: number, least: number, most: number): number {
  return Math.min(most, Math.max(least, value));
}
