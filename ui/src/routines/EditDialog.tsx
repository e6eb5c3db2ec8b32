import { type KeyboardEvent, useEffect, useRef, useState } from "react";
import { FormDialog } from "../controls/FormDialog";
import type { RoutineInfo } from "../generated/protocol";
import { useAttempt } from "../state/useAttempt";
import { faultyLine } from "./faultyLine";
import { askRoutines } from "./requests";
import "./EditDialog.css";

/** A text that the engine refuses stays here, with the line that it names selected. */
export function EditDialog({
  routine: { name, path, text: saved, fault },
  onClose,
}: {
  routine: RoutineInfo;
  onClose: () => void;
}) {
  const [text, setText] = useState(saved);
  const field = useRef<HTMLTextAreaElement>(null);
  const saving = useAttempt();
  const error = saving.error ?? (saving.busy ? undefined : (fault ?? undefined));
  const cause = error?.cause ?? "";

  useEffect(() => {
    const area = field.current;
    const line = area && faultyLine(area.value, cause);
    if (!line) return;
    area.focus();
    area.setSelectionRange(line.start, line.end);
    area.scrollTop = line.index * Number.parseFloat(getComputedStyle(area).lineHeight) - area.clientHeight / 2;
  }, [cause]);

  // Only Cancel throws edits away.
  function keepEdits(event: KeyboardEvent) {
    if (event.key === "Escape" && text !== saved) event.preventDefault();
  }

  return (
    <FormDialog
      heading={`Edit “${name}”`}
      lead={<bdi>{path}</bdi>}
      className="routine-editor"
      action="Save file"
      attempt={{ busy: saving.busy, error }}
      onSubmit={() => saving.run(askRoutines({ type: "edit", name, text }), onClose)}
      onClose={onClose}
    >
      <textarea
        ref={field}
        className="input"
        aria-label="The routine’s file"
        wrap="off"
        spellCheck={false}
        value={text}
        onChange={({ target }) => setText(target.value)}
        onKeyDown={keepEdits}
      />
    </FormDialog>
  );
}
