// Turns a finished thread into a routine, once the person has seen what it would do.

import { FolderOpen, Route } from "lucide-react";
import { useEffect, useState } from "react";
import { Button } from "../controls/Button";
import { ErrorNote } from "../controls/ErrorNote";
import { FormDialog } from "../controls/FormDialog";
import { Choices, TextField } from "../controls/fields";
import { counted } from "../controls/formats";
import { Loading } from "../files/Placeholder";
import type { Repetition, RoutineDraft, ThreadId } from "../generated/protocol";
import { execute } from "../host/commands";
import { chooseFolder } from "../host/files";
import { openRoutines } from "../state/actions";
import { useMirror } from "../state/stores";
import { useAttempt } from "../state/useAttempt";
import { NameField, useNamesake } from "./NameField";
import { askRoutines } from "./requests";
import { Sentence } from "./Sentence";
import { Steps } from "./Steps";
import { Defaults } from "./ValueFields";
import { nameFrom } from "./words";
import "./SaveDialog.css";

export function SaveOffer({ thread }: { thread: ThreadId }) {
  const [open, setOpen] = useState(false);
  return (
    <div className="button-row">
      <Button icon={Route} onClick={() => setOpen(true)}>
        Save as routine
      </Button>
      <p className="hint">Repeat this errand in seconds, or on a schedule.</p>
      {open && <SaveDialog thread={thread} onClose={() => setOpen(false)} />}
    </div>
  );
}

export function SaveDialog({ thread, onClose }: { thread: ThreadId; onClose: () => void }) {
  const [name, setName] = useState(() => nameFrom(useMirror.getState().threads[thread]?.title ?? ""));
  const [repeat, setRepeat] = useState<boolean[]>([]);
  const [folder, setFolder] = useState("");
  const [draft, setDraft] = useState<RoutineDraft>();
  const namesake = useNamesake(name);
  const { run: redraft, ...drafting } = useAttempt();
  const saving = useAttempt();

  useEffect(() => {
    redraft(execute({ type: "draft_routine", thread, choices: { repeat, folder: null } }), setDraft);
  }, [redraft, thread, repeat]);

  const chosen = draft?.repetitions.map((repetition, index) => repeat[index] ?? repetition.chosen) ?? [];

  function save() {
    const routine = namesake ?? name.trim();
    const choices = { repeat: chosen, folder: folder.trim() || null };
    saving.run(askRoutines({ type: "save", thread, name: routine, choices, replace: namesake !== undefined }), () => {
      onClose();
      openRoutines({ routine });
    });
  }

  return (
    <FormDialog
      heading="Save as routine"
      lead="A routine repeats the steps that worked, and checks each one."
      className="save-routine"
      action={namesake ? "Replace the routine" : "Save routine"}
      tone={namesake ? "danger" : "primary"}
      disabled={drafting.status !== "succeeded"}
      attempt={saving}
      onSubmit={save}
      onClose={onClose}
    >
      <NameField name={name} taken={namesake !== undefined && !saving.busy} onChange={setName} />
      {drafting.error && <ErrorNote error={drafting.error} />}
      {!draft && !drafting.error && <Loading>Reading the thread</Loading>}
      {draft && (
        <>
          {draft.repetitions.map((repetition, index) => (
            <RepetitionChoice
              // biome-ignore lint/suspicious/noArrayIndexKey: the engine knows a repetition by its place.
              key={index}
              {...repetition}
              chosen={chosen[index] ?? false}
              onChange={(choice) => setRepeat(chosen.with(index, choice))}
            />
          ))}
          <section aria-label="Steps" aria-busy={drafting.busy}>
            <h3>Steps</h3>
            <Steps steps={draft.outline.steps} />
          </section>
          {draft.outline.parameters.length > 0 && (
            <section aria-label="Parameters">
              <h3>What you can change on each run</h3>
              <Defaults parameters={draft.outline.parameters} />
            </section>
          )}
          {draft.remarks.length > 0 && (
            <section aria-label="Remarks">
              <h3>Good to know</h3>
              <ul className="remarks">
                {[...new Set(draft.remarks)].map((remark) => (
                  <li key={remark}>
                    <Sentence text={remark} />
                  </li>
                ))}
              </ul>
            </section>
          )}
          <div className="field-with-button">
            <TextField
              label="Folder for its files"
              placeholder="As in Settings, under Files"
              value={folder}
              onChange={({ target }) => setFolder(target.value)}
            />
            <Button icon={FolderOpen} onClick={() => saving.run(chooseFolder(), (path) => path && setFolder(path))}>
              Choose
            </Button>
          </div>
        </>
      )}
    </FormDialog>
  );
}

function RepetitionChoice({ rule, rows, chosen, onChange }: Repetition & { onChange: (chosen: boolean) => void }) {
  return (
    <section className="repetition" aria-label="Repetition">
      <h3>Errand did the same for {counted(rows.length, "row")}</h3>
      <ul tabIndex={rows.length > 5 ? 0 : undefined}>
        {rows.map((row, index) => (
          // biome-ignore lint/suspicious/noArrayIndexKey: rows may read alike, and never move.
          <li key={index} className="truncate" dir="auto" title={row}>
            {row}
          </li>
        ))}
      </ul>
      <Choices
        label="What to do on later runs"
        value={chosen ? "every" : "these"}
        options={[
          { value: "every", label: "Repeat for every row that matches", hint: <Sentence text={`For ${rule}.`} /> },
          { value: "these", label: "Only these rows", hint: "A run stops if one of them is gone." },
        ]}
        onChange={(choice) => onChange(choice === "every")}
      />
    </section>
  );
}
