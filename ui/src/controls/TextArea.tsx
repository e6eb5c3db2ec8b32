import type { ComponentProps, KeyboardEvent } from "react";
import "./TextArea.css";

interface TextAreaProps extends ComponentProps<"textarea"> {
  value: string;
  onEnter: () => void;
}

/** Grows with its text. Enter submits and Shift+Enter starts a new line. */
export function TextArea({ onEnter, ...rest }: TextAreaProps) {
  function onKeyDown(event: KeyboardEvent) {
    if (event.key !== "Enter" || event.shiftKey || isComposing(event)) return;
    event.preventDefault();
    onEnter();
  }

  return (
    <div className="text-area" data-text={rest.value}>
      <textarea rows={1} dir="auto" onKeyDown={onKeyDown} {...rest} />
    </div>
  );
}

export function focusAtEnd(field: HTMLTextAreaElement | null) {
  field?.focus();
  field?.setSelectionRange(field.value.length, field.value.length);
}

/** WebKit ends a composition before it reports the key that ended it, and marks that key only by its code. */
export function isComposing({ nativeEvent }: KeyboardEvent): boolean {
  return nativeEvent.isComposing || nativeEvent.keyCode === 229;
}
