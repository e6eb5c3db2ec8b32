import { CircleAlert } from "lucide-react";
import type { ReactNode } from "react";
import type { ErrandError } from "../generated/protocol";
import "./ErrorNote.css";

/** A failure's cause and next step. The children are the buttons that take that step. */
export function ErrorNote({ error, children }: { error: ErrandError; children?: ReactNode }) {
  return (
    <div ref={reveal} className="error-note" role="alert">
      <CircleAlert />
      <div>
        <p className="error-cause">{error.cause}</p>
        <p className="error-next-step">{error.next_step}</p>
        {children && <div className="button-row">{children}</div>}
      </div>
    </div>
  );
}

/** In a long form or dialog, the note may appear out of sight of the button that caused it. */
function reveal(note: HTMLElement | null) {
  if (note?.closest("form, dialog")) note.scrollIntoView({ block: "nearest" });
}
