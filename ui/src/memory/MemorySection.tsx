import { CopyButton } from "../controls/CopyButton";
import { ErrorNote } from "../controls/ErrorNote";
import { SwitchField } from "../controls/fields";
import { Group } from "../settings/Group";
import type { SectionProps } from "../settings/section";
import { Diary } from "./Diary";
import { Notes } from "./Notes";
import { ProposalList } from "./ProposalList";
import { useMemory } from "./useMemory";

export function MemorySection({ draft, change }: SectionProps) {
  const { view, error } = useMemory();
  return (
    <>
      <h3>Memory</h3>
      <p className="hint">What Errand carries from one errand to the next. Changes to notes take effect at once.</p>
      <SwitchField
        label="Suggest notes after an errand"
        hint="One short call to the model, after an errand that was long, hit an error or needed correcting."
        checked={draft.reflect}
        onChange={(reflect) => change({ reflect })}
      />
      {error && <ErrorNote error={error} />}
      {view?.problem && <ErrorNote error={view.problem} />}
      {view && view.proposals.length > 0 && (
        <Group heading="Suggestions" hint="These may come from web pages, so none is used unless you agree.">
          <div className="items">
            <ProposalList proposals={view.proposals} />
          </div>
        </Group>
      )}
      {view?.files.map((file) => (
        <Notes key={file.name} file={file} />
      ))}
      <Diary />
      {view && (
        <Group heading="Folder" hint="It is all plain Markdown, which you can change in any editor.">
          <div className="input-row memory-folder">
            <code>{view.folder}</code>
            <CopyButton label="Copy the folder's path" text={view.folder} />
          </div>
        </Group>
      )}
    </>
  );
}
