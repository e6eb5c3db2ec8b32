import { useState } from "react";
import { Button } from "../controls/Button";
import { ConfirmDialog } from "../controls/ConfirmDialog";
import { ErrorNote } from "../controls/ErrorNote";
import { day } from "../controls/formats";
import type { DiaryEntry } from "../generated/protocol";
import { Group } from "../settings/Group";
import { askMemory, useMemory } from "./useMemory";

const PAGE = 10;

export function Diary() {
  const [search, setSearch] = useState("");
  const [count, setCount] = useState(PAGE);
  const [deleting, setDeleting] = useState<DiaryEntry>();
  // One more than is shown tells whether there are more.
  const { view, error } = useMemory(search, count + 1);
  const entries = view?.diary ?? [];

  return (
    <Group heading="Diary" hint="An entry for each finished errand, which Errand can search. It goes with its thread.">
      <input
        className="input"
        aria-label="Search the diary"
        placeholder="Search the diary"
        autoComplete="off"
        value={search}
        onChange={({ target }) => setSearch(target.value)}
        // Enter would save and close Settings.
        onKeyDown={(event) => event.key === "Enter" && event.preventDefault()}
      />
      {error && <ErrorNote error={error} />}
      {view && entries.length === 0 && (
        <p className="no-items">
          {search.trim() ? `Nothing matches “${search.trim()}”.` : "Nothing yet. Finish an errand and it shows here."}
        </p>
      )}
      {entries.length > 0 && (
        <ul className="items">
          {entries.slice(0, count).map((entry) => (
            <li key={entry.id} className="item diary-entry">
              <details>
                <summary>
                  <bdi>{entry.title}</bdi>
                  {entry.date && <time className="hint">{day.format(new Date(`${entry.date}T12:00`))}</time>}
                </summary>
                <p dir="auto">{entry.details.join("\n")}</p>
              </details>
              <Button tone="quiet" aria-label={`Delete the entry “${entry.title}”`} onClick={() => setDeleting(entry)}>
                Delete
              </Button>
            </li>
          ))}
        </ul>
      )}
      {entries.length > count && (
        <div className="button-row">
          <Button tone="quiet" onClick={() => setCount(count * 3)}>
            Show more
          </Button>
        </div>
      )}
      {deleting && (
        <ConfirmDialog
          question="Delete this diary entry?"
          action="Delete entry"
          onConfirm={() => askMemory({ type: "delete_diary_entry", id: deleting.id })}
          onClose={() => setDeleting(undefined)}
        >
          “<bdi>{deleting.title}</bdi>” will leave the diary.
          {deleting.thread && " Errand can still search its thread, until you delete that too."}
        </ConfirmDialog>
      )}
    </Group>
  );
}
