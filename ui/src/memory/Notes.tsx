import { Pencil } from "lucide-react";
import { useState } from "react";
import { Button } from "../controls/Button";
import { ConfirmDialog } from "../controls/ConfirmDialog";
import { ErrorNote } from "../controls/ErrorNote";
import type { MemoryFile, MemoryNote } from "../generated/protocol";
import { Group, Item } from "../settings/Group";
import { FileEditor } from "./FileEditor";
import { askMemory } from "./useMemory";

const SHOWN_AT_FIRST = 5;

const PREFERENCES = {
  heading: "About you",
  hint: "Your details and preferences. Every errand is told these.",
  empty: "Nothing yet. Start a message with “Remember that”, or write here.",
};
const LESSONS = {
  heading: "Lessons",
  hint: "On sites, tasks and errors. A site's notes are told only on that site.",
  empty: "Nothing yet. The suggestions that you accept are kept here.",
};

export function Notes({ file }: { file: MemoryFile }) {
  const { heading, hint, empty } = file.name === "AGENTS.md" ? LESSONS : PREFERENCES;
  const [editing, setEditing] = useState(false);
  const [showsAll, setShowsAll] = useState(false);
  const [forgetting, setForgetting] = useState<MemoryNote>();
  const notes = showsAll ? file.notes : file.notes.slice(0, SHOWN_AT_FIRST);

  return (
    <Group heading={heading} hint={hint}>
      {file.problem ? <ErrorNote error={file.problem} /> : notes.length === 0 && <p className="no-items">{empty}</p>}
      {notes.length > 0 && (
        <ul className="items">
          {notes.map((note, index) => (
            // biome-ignore lint/suspicious/noArrayIndexKey: a file may hold one note twice, and a row has no state.
            <Item key={index} name={note.text} detail={note.heading}>
              <Button tone="quiet" aria-label={`Forget “${note.text}”`} onClick={() => setForgetting(note)}>
                Forget
              </Button>
            </Item>
          ))}
        </ul>
      )}
      <div className="button-row">
        <Button icon={Pencil} disabled={file.problem !== null} onClick={() => setEditing(true)}>
          {`Edit ${file.name}`}
        </Button>
        {file.notes.length > SHOWN_AT_FIRST && (
          <Button tone="quiet" onClick={() => setShowsAll(!showsAll)}>
            {showsAll ? "Show fewer" : `Show all ${file.notes.length}`}
          </Button>
        )}
      </div>
      {editing && <FileEditor file={file} onClose={() => setEditing(false)} />}
      {forgetting && (
        <ConfirmDialog
          question="Forget this note?"
          action="Forget note"
          onConfirm={() => askMemory({ type: "forget", file: file.name, note: forgetting })}
          onClose={() => setForgetting(undefined)}
        >
          <bdi>{forgetting.text}</bdi>
        </ConfirmDialog>
      )}
    </Group>
  );
}
