import { type ReactNode, useState } from "react";
import { useAttempt } from "../state/useAttempt";
import { Button } from "./Button";
import { Dialog } from "./Dialog";
import { ErrorNote } from "./ErrorNote";
import "./fields.css";
import "./CodeDialog.css";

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
