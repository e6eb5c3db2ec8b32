import type { ReactNode } from "react";
import { useAttempt } from "../state/useAttempt";
import { Button } from "./Button";
import { Dialog } from "./Dialog";
import { ErrorNote } from "./ErrorNote";

interface ConfirmDialogProps {
  question: string;
  /** The words on the button that goes ahead. */
  action: string;
  onConfirm: () => Promise<unknown>;
  onClose: () => void;
  /** What will be lost. */
  children: ReactNode;
}

/** Asks before something that cannot be undone, and stays open if it fails. */
export function ConfirmDialog({ question, action, onConfirm, onClose, children }: ConfirmDialogProps) {
  const { run, busy, error } = useAttempt();
  return (
    <Dialog label={question} className="confirm-dialog" onClose={onClose}>
      <h2>{question}</h2>
      <p>{children}</p>
      {error && <ErrorNote error={error} />}
      <div className="button-row">
        <Button onClick={onClose}>Cancel</Button>
        <Button tone="danger" busy={busy} onClick={() => run(onConfirm(), onClose)}>
          {error ? "Try again" : action}
        </Button>
      </div>
    </Dialog>
  );
}
