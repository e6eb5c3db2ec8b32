// What the pages for skills and for MCP servers share.

import { Switch } from "radix-ui";
import { type ReactNode, useCallback, useEffect, useState } from "react";
import { Button } from "../controls/Button";
import { Dialog } from "../controls/Dialog";
import { ErrorNote } from "../controls/ErrorNote";
import { useAttempt } from "../state/useAttempt";
import "../controls/fields.css";
import "../settings/Group.css";
import "./parts.css";

/** A view that every request answers with. `send` must keep its identity. */
export function useView<Request, View>(send: (request: Request | { type: "read" }) => Promise<View>) {
  const [view, setView] = useState<View>();
  const { run, error } = useAttempt();
  const load = useCallback(() => void run(send({ type: "read" }), setView), [run, send]);
  useEffect(load, [load]);

  async function change(request: Request): Promise<View> {
    try {
      const changed = await send(request);
      setView(changed);
      return changed;
    } catch (thrown) {
      // A request that failed may have been carried out in part.
      load();
      throw thrown;
    }
  }

  const failure = error && (
    <ErrorNote error={error}>
      <Button onClick={load}>Try again</Button>
    </ErrorNote>
  );
  return { view, change, failure };
}

export function OnSwitch({ name, on, onChange }: { name: string; on: boolean; onChange: (on: boolean) => void }) {
  return (
    <Switch.Root className="switch" aria-label={`Use ${name}`} checked={on} onCheckedChange={onChange}>
      <Switch.Thumb className="switch-thumb" />
    </Switch.Root>
  );
}

interface CodeDialogProps {
  heading: string;
  /** Of the text box. */
  label: string;
  initial?: string;
  placeholder?: string;
  /** The words on the button that saves. */
  action: string;
  /** Shown while it saves. */
  waiting?: string;
  onSave: (text: string) => Promise<unknown>;
  onClose: () => void;
  /** What to know before saving. */
  children: ReactNode;
}

/** Edits one text, and keeps it if saving fails. */
export function CodeDialog(props: CodeDialogProps) {
  const { heading, label, initial = "", placeholder, action, waiting, onSave, onClose, children } = props;
  const [text, setText] = useState(initial);
  const { run, busy, error } = useAttempt();
  return (
    <Dialog label={heading} className="code-dialog" onClose={onClose}>
      <div className="fields">
        <div>
          <h2>{heading}</h2>
          <p className="hint">{children}</p>
        </div>
        <textarea
          className="input"
          aria-label={label}
          placeholder={placeholder}
          spellCheck={false}
          value={text}
          onChange={({ target }) => setText(target.value)}
        />
        {error && <ErrorNote error={error} />}
        <div className="button-row">
          <p className="hint" role="status">
            {busy && waiting}
          </p>
          <Button onClick={onClose}>{busy ? "Close" : "Cancel"}</Button>
          <Button tone="primary" busy={busy} disabled={!text.trim()} onClick={() => run(onSave(text), onClose)}>
            {action}
          </Button>
        </div>
      </div>
    </Dialog>
  );
}
