import { FolderOpen } from "lucide-react";
import { Button } from "../controls/Button";
import { ErrorNote } from "../controls/ErrorNote";
import { chooseFolder } from "../host/files";
import { useAttempt } from "../state/useAttempt";
import type { SectionProps } from "./section";

export function FilesSection({ draft: { output_folder }, change }: SectionProps) {
  const { run, busy, error } = useAttempt();
  const choose = () => run(chooseFolder(), (chosen) => chosen && change({ output_folder: chosen }));
  return (
    <>
      <h3>Files</h3>
      <div className="field">
        <label htmlFor="output-folder">Output folder</label>
        <div className="input-row">
          <input
            id="output-folder"
            className="input"
            aria-describedby="output-folder-hint"
            placeholder="None: files stay with their thread"
            spellCheck={false}
            autoComplete="off"
            value={output_folder ?? ""}
            onChange={({ target }) => change({ output_folder: target.value || null })}
          />
          <Button icon={FolderOpen} busy={busy} onClick={choose}>
            Choose
          </Button>
        </div>
        <p id="output-folder-hint" className="hint">
          It gets a copy of each file that Errand presents. Nothing in it is ever replaced.
        </p>
      </div>
      {error && <ErrorNote error={error} />}
    </>
  );
}
