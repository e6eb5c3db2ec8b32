import { Pencil } from "lucide-react";
import { memo, useState } from "react";
import { Button, IconButton } from "../controls/Button";
import { CopyButton } from "../controls/CopyButton";
import { ErrorNote } from "../controls/ErrorNote";
import { focusAtEnd, TextArea } from "../controls/TextArea";
import { SentFiles } from "../files/Attaching";
import type { FileInfo, ThreadId } from "../generated/protocol";
import { execute } from "../host/commands";
import { COMPOSER_ID, focusField } from "../shell/focus";
import { optionsOf } from "../state/modes";
import { useAttempt } from "../state/useAttempt";
import { Flags } from "./Flags";
import { Markdown } from "./Markdown";
import type { ReplyRow } from "./rows";
import "./Messages.css";

interface TaskProps {
  thread: ThreadId;
  seq: number;
  text: string;
  attachments?: FileInfo[];
}

export const Task = memo(function Task(task: TaskProps) {
  const [editing, setEditing] = useState(false);

  function stopEditing() {
    setEditing(false);
    focusField(COMPOSER_ID);
  }

  if (editing) return <TaskEditor {...task} onDone={stopEditing} />;
  return (
    <article className="message task" aria-label="You">
      <p className="bubble" dir="auto">
        {task.text}
      </p>
      <div className="message-actions">
        <CopyButton label="Copy your message" text={task.text} />
        <IconButton label="Edit and retry" icon={Pencil} onClick={() => setEditing(true)} />
      </div>
      {task.attachments?.length ? <SentFiles thread={task.thread} files={task.attachments} /> : null}
    </article>
  );
});

function TaskEditor({ thread, seq, text, onDone }: TaskProps & { onDone: () => void }) {
  const [edited, setEdited] = useState(text);
  const retry = useAttempt();

  function submit() {
    if (!edited.trim() || retry.busy) return;
    const { model } = optionsOf(thread);
    retry.run(execute({ type: "edit_message", thread, seq, text: edited.trim(), model }), onDone);
  }

  return (
    <form className="task-editor" onKeyDown={(event) => event.key === "Escape" && onDone()}>
      <TextArea
        ref={focusAtEnd}
        aria-label="Edited message"
        value={edited}
        onChange={(event) => setEdited(event.target.value)}
        onEnter={submit}
      />
      {retry.error && <ErrorNote error={retry.error} />}
      <div className="button-row">
        <p className="hint">Replaces the chat from here on. What was done on websites is not undone.</p>
        <Button onClick={onDone}>Cancel</Button>
        <Button tone="primary" busy={retry.busy} disabled={!edited.trim()} onClick={submit}>
          Retry
        </Button>
      </div>
    </form>
  );
}

const DOUBTS = {
  unreviewed: "Not reviewed",
  rejected: "Did not pass its review",
  draft: "A draft, not checked against the findings",
};

export const Reply = memo(function Reply({ text, final, doubt, citable, checked, byRoutine }: ReplyRow) {
  return (
    <article
      className="message reply"
      aria-label={byRoutine ? "The routine’s report" : "Errand"}
      data-final={final}
      data-doubt={doubt}
    >
      {doubt && <p className="hint">{DOUBTS[doubt]}</p>}
      <Markdown text={text} citable={citable} flags={checked?.flags} />
      {checked && <Flags flags={checked.flags} citable={citable} />}
      {final && (
        <div className="message-actions">
          <CopyButton label="Copy the answer" text={checked?.whole ?? text} />
        </div>
      )}
    </article>
  );
});
