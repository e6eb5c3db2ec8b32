import { useEffect, useRef, useState } from "react";
import { Button } from "../controls/Button";
import type { PageDialog } from "../generated/protocol";
import { focusField, PAGE_ID } from "../shell/focus";
import type { Send } from "./usePageInput";

/** A page's alert, confirm or prompt. It says whose words these are, so that a page cannot pass for Errand. */
export function PageDialogBox({ dialog: { kind, message, default_text }, send }: { dialog: PageDialog; send: Send }) {
  const [text, setText] = useState(default_text);
  const form = useRef<HTMLFormElement>(null);
  const leaving = kind === "beforeunload";

  useEffect(() => {
    form.current?.querySelector<HTMLElement>("input, [type=submit]")?.focus();
    form.current?.querySelector("input")?.select();
  }, []);

  function answer(accept: boolean) {
    send({ type: "answer_dialog", accept, text: accept && kind === "prompt" ? text : null });
    focusField(PAGE_ID);
  }

  return (
    <div className="page-dialog">
      <form
        ref={form}
        role="alertdialog"
        aria-label="The page says"
        onKeyDown={(event) => event.key === "Escape" && answer(false)}
        onSubmit={(event) => {
          event.preventDefault();
          answer(true);
        }}
      >
        <h3 className="hint">The page says</h3>
        <p dir="auto">{leaving ? "Leave this page? What you entered may not be saved." : message}</p>
        {kind === "prompt" && (
          <input
            className="input"
            aria-label="Your answer to the page"
            autoComplete="off"
            spellCheck={false}
            value={text}
            onChange={({ target }) => setText(target.value)}
          />
        )}
        <div className="button-row">
          {kind !== "alert" && <Button onClick={() => answer(false)}>{leaving ? "Stay" : "Cancel"}</Button>}
          <Button type="submit" tone="primary">
            {leaving ? "Leave" : "OK"}
          </Button>
        </div>
      </form>
    </div>
  );
}
