import { FileUp, FolderOpen, Plus } from "lucide-react";
import { useState } from "react";
import { Button } from "../controls/Button";
import { CodeDialog } from "../controls/CodeDialog";
import { ConfirmDialog } from "../controls/ConfirmDialog";
import { ErrorNote } from "../controls/ErrorNote";
import type { BrokenSkill, SkillInfo, SkillSource, SkillsRequest, SkillsView } from "../generated/protocol";
import { execute } from "../host/commands";
import { chooseFiles, chooseFolder } from "../host/files";
import { Group } from "../settings/Group";
import { OnSwitch } from "../settings/OnSwitch";
import { useView } from "../settings/useView";
import { useAttempt } from "../state/useAttempt";

/** A skill as the dialogs need it, broken or not. A new one has no id. */
interface Subject {
  id: string | null;
  name: string;
  source: SkillSource;
  text: string;
  files: string[];
}

const NEW_SKILL: Subject = {
  id: null,
  name: "",
  source: "own",
  text: "---\nname: my-skill\ndescription: What it does, and when to use it.\n---\n\n1. The first step.\n",
  files: [],
};

const PLACES: Record<SkillSource, string> = { own: "your own", shared: "the shared", shipped: "the built-in" };

const send = (request: SkillsRequest) => execute({ type: "skills", request });

/** Everything here takes effect at once. */
export function SkillsSection() {
  const { view, change, failure } = useView<SkillsRequest, SkillsView>(send);
  const [editing, setEditing] = useState<Subject>();
  const [deleting, setDeleting] = useState<Subject>();
  const [clashes, setClashes] = useState<{ path: string; name: string }[]>([]);
  const { run, error } = useAttempt();
  const [clash] = clashes;

  async function importAll(paths: string[]) {
    for (const path of paths) {
      const { taken } = await change({ type: "import", path, replace: false });
      if (taken) setClashes((earlier) => [...earlier, { path, name: taken }]);
    }
  }

  const buttons = (subject: Subject, editable = true) => (
    <>
      {editable && (
        <Button tone="quiet" aria-label={`Edit ${subject.name}`} onClick={() => setEditing(subject)}>
          Edit
        </Button>
      )}
      {subject.source === "own" && (
        <Button tone="quiet" aria-label={`Delete ${subject.name}`} onClick={() => setDeleting(subject)}>
          Delete
        </Button>
      )}
    </>
  );

  function listOf(source: SkillSource) {
    const skills = view?.skills.filter((skill) => skill.source === source) ?? [];
    if (skills.length === 0) return null;
    return (
      <ul className="items">
        {skills.map((skill) => (
          <li key={skill.id} className="item switched" data-on={skill.on}>
            <About skill={skill} />
            {buttons(skill)}
            <OnSwitch
              name={skill.name}
              on={skill.on}
              onChange={(on) => run(change({ type: "switch", name: skill.name, on }))}
            />
          </li>
        ))}
      </ul>
    );
  }

  const [own, shared, shipped] = [listOf("own"), listOf("shared"), listOf("shipped")];
  return (
    <>
      <h3>Skills</h3>
      <p className="hint">
        Instructions that Errand loads when a task calls for them. It follows them as it does you, so import only those
        that you trust.
      </p>
      <div className="button-row">
        <Button tone="primary" icon={Plus} onClick={() => setEditing(NEW_SKILL)}>
          New skill
        </Button>
        <Button icon={FolderOpen} onClick={() => run(chooseFolder().then((path) => importAll(path ? [path] : [])))}>
          Import folder
        </Button>
        <Button icon={FileUp} onClick={() => run(chooseFiles().then(importAll))}>
          Import SKILL.md or zip
        </Button>
      </div>
      {failure}
      {error && <ErrorNote error={error} />}
      {Boolean(view?.broken.length) && (
        <Group heading="Not loaded" hint="Errand does without these until they are mended.">
          <ul className="items">
            {view?.broken.map((broken) => (
              <li key={broken.file} className="item switched">
                <div>
                  <p className="item-code">
                    {broken.file}, line {broken.line}
                  </p>
                  <p className="item-fault">{broken.message}</p>
                </div>
                {/* A copy of a shared one would leave it as broken as before. */}
                {buttons(subjectOf(broken), broken.source === "own" && broken.text !== null)}
              </li>
            ))}
          </ul>
        </Group>
      )}
      {view && (
        <Group heading="Your own" hint={`Kept in ${view.folder}`}>
          {own ?? <p className="no-items">None yet. After an errand, ask Errand to save its method as a skill.</p>}
        </Group>
      )}
      {shared && (
        <Group heading="Shared with other agents" hint="Read from ~/.agents/skills, which Errand never changes.">
          {shared}
        </Group>
      )}
      {shipped && (
        <Group heading="Built in" hint="Editing one makes a copy of your own, which is used in its place.">
          {shipped}
        </Group>
      )}
      {editing && (
        <CodeDialog
          heading={editing.id ? `Edit ${editing.name}` : "New skill"}
          label="SKILL.md"
          initial={editing.text}
          action={editing.source === "own" ? "Save skill" : "Save as my copy"}
          onSave={(text) => change({ type: "save", id: editing.id, text })}
          onClose={() => setEditing(undefined)}
        >
          Errand always sees the name and the description, and reads the rest when it uses the skill.
          {editing.files.length > 0 && ` Its other files are kept: ${someOf(editing.files)}.`}
        </CodeDialog>
      )}
      {deleting && (
        <ConfirmDialog
          question="Delete this skill?"
          action="Delete skill"
          onConfirm={() => change({ type: "delete", id: deleting.id ?? "" })}
          onClose={() => setDeleting(undefined)}
        >
          The folder of “<bdi>{deleting.name}</bdi>” will be deleted with all its files. This cannot be undone.
        </ConfirmDialog>
      )}
      {clash && (
        <ConfirmDialog
          key={clash.path}
          question="Replace your skill?"
          action="Replace skill"
          onConfirm={() => change({ type: "import", path: clash.path, replace: true })}
          onClose={() => setClashes((all) => all.slice(1))}
        >
          You already have one named “<bdi>{clash.name}</bdi>”. It will be deleted with all its files.
        </ConfirmDialog>
      )}
    </>
  );
}

function About({ skill: { name, description, hides, files } }: { skill: SkillInfo }) {
  const notes = [files.length > 0 && `${files.length + 1} files`, hides && `In place of ${PLACES[hides]} one`].filter(
    Boolean,
  );
  return (
    <div>
      <bdi className="item-name">{name}</bdi>
      <span className="item-note">{notes.join(" · ")}</span>
      <p className="hint item-summary" dir="auto">
        {description}
      </p>
    </div>
  );
}

function subjectOf({ file, source, text }: BrokenSkill): Subject {
  return { id: file, name: file.split("/").at(-2) ?? file, source, text: text ?? "", files: [] };
}

function someOf(files: string[]): string {
  return files.slice(0, 3).join(", ") + (files.length > 3 ? ` and ${files.length - 3} more` : "");
}
