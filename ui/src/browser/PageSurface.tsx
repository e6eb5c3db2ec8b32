import { type ClipboardEvent, type KeyboardEvent, type MouseEvent, useEffect, useRef } from "react";
import { isComposing } from "../controls/TextArea";
import type { MouseAction } from "../generated/protocol";
import { focusField, HAND_BACK_ID, PAGE_ID } from "../shell/focus";
import { onMac } from "../shell/shortcuts";
import { keyInput, LEAVE_KEYS, leavesPage, mouseInput, wheelInput } from "./inputs";
import type { Send } from "./usePageInput";

/** Lies over the picture while the person is in control, and passes their mouse and keyboard to the page. */
export function PageSurface({ send }: { send: Send }) {
  const surface = useRef<HTMLDivElement>(null);

  // React's own wheel listener is passive, so it could not keep the panel from scrolling.
  useEffect(() => {
    const element = surface.current;
    if (!element) return;
    const onWheel = (event: WheelEvent) => {
      event.preventDefault();
      send(wheelInput(event, element.getBoundingClientRect()));
    };
    element.addEventListener("wheel", onWheel, { passive: false });
    return () => element.removeEventListener("wheel", onWheel);
  }, [send]);

  // Mouse events, as pointer events neither count clicks nor report a second button.
  const forward = (action: MouseAction) => (event: MouseEvent) => {
    event.preventDefault();
    if (action === "down") focusField(PAGE_ID);
    send(mouseInput(action, event, event.currentTarget.getBoundingClientRect()));
  };

  return (
    <>
      <PageKeys send={send} />
      <div
        ref={surface}
        className="page-surface"
        aria-hidden="true"
        onPointerDown={(event) => event.currentTarget.setPointerCapture(event.pointerId)}
        onMouseDown={forward("down")}
        onMouseMove={forward("move")}
        onMouseUp={forward("up")}
        onContextMenu={(event) => event.preventDefault()}
      />
    </>
  );
}

/** An unseen field, because only a field receives pasted and composed text. It keeps none of it. */
function PageKeys({ send }: { send: Send }) {
  const composing = useRef(false);
  useEffect(() => focusField(PAGE_ID), []);

  function onKeyDown(event: KeyboardEvent) {
    // The window's shortcuts listen further up.
    event.stopPropagation();
    if (isComposing(event)) return;
    const input = keyInput(event.nativeEvent, onMac);
    if (!input) return;
    event.preventDefault();
    if (leavesPage(event)) focusField(HAND_BACK_ID);
    else send(input);
  }

  function onPaste(event: ClipboardEvent) {
    event.preventDefault();
    const text = event.clipboardData.getData("text/plain");
    if (text) send({ type: "text", text });
  }

  function flush(field: HTMLTextAreaElement) {
    if (composing.current || !field.value) return;
    send({ type: "text", text: field.value });
    field.value = "";
  }

  return (
    <textarea
      id={PAGE_ID}
      className="page-keys"
      aria-label="Type into the page"
      aria-description={`${LEAVE_KEYS} leaves the page.`}
      autoComplete="off"
      autoCapitalize="off"
      autoCorrect="off"
      spellCheck={false}
      onKeyDown={onKeyDown}
      onPaste={onPaste}
      onInput={(event) => flush(event.currentTarget)}
      onCompositionStart={() => {
        composing.current = true;
      }}
      onCompositionEnd={(event) => {
        composing.current = false;
        flush(event.currentTarget);
      }}
    />
  );
}
