import { type ReactNode, type SubmitEvent, useEffect, useRef } from "react";
import type { ErrandError } from "../generated/protocol";
import { Button } from "./Button";
import { Dialog } from "./Dialog";
import { ErrorNote } from "./ErrorNote";
import "./FormDialog.css";

interface FormDialogProps {
  heading: string;
  /** Says what the dialog is for. */
  lead?: ReactNode;
  className?: string;
  /** The words on the button that goes ahead. */
  action: string;
  tone?: "primary" | "danger";
  disabled?: boolean;
  attempt: { busy: boolean; error?: ErrandError };
  onSubmit: () => void;
  onClose: () => void;
  children: ReactNode;
}

/** Its fields scroll, while its heading, its failure and its buttons stay in sight. */
export function FormDialog(props: FormDialogProps) {
  const { heading, lead, className = "", action, tone = "primary", disabled, attempt, onClose, children } = props;
  const body = useRef<HTMLDivElement>(null);

  // Left to itself, the platform may give the focus to the part that scrolls.
  useEffect(() => body.current?.querySelector<HTMLElement>("input, select, textarea")?.focus(), []);

  function submit(event: SubmitEvent) {
    event.preventDefault();
    if (!attempt.busy) props.onSubmit();
  }

  return (
    <Dialog label={heading} className={`form-dialog ${className}`} onClose={onClose}>
      <form onSubmit={submit}>
        <header>
          <h2>{heading}</h2>
          {lead && <p>{lead}</p>}
        </header>
        <div ref={body} className="form-dialog-body fields">
          {children}
        </div>
        <footer>
          {attempt.error && <ErrorNote error={attempt.error} />}
          <div className="button-row">
            <Button onClick={onClose}>Cancel</Button>
            <Button type="submit" tone={tone} busy={attempt.busy} disabled={disabled}>
              {action}
            </Button>
          </div>
        </footer>
      </form>
    </Dialog>
  );
}
