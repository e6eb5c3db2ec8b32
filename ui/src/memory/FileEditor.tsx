import { useState } from "react";
import { Button } from "../controls/Button";
import { Dialog } from "../controls/Dialog";
import { ErrorNote } from "../controls/ErrorNote";
import type { MemoryFile } from "../generated/protocol";
import { useAttempt } from "../state/useAttempt";
import { askMemory } from "./useMemory";

/** If the file changes meanwhile, both texts are shown, and the person says which one stays. */
export function FileEditor({ file, onClose }: { file: MemoryFile; onClose: () => void }) {
  const [draft, setDraft] = useState<{ base: string; text: string }>();
  const { run, reset, busy, error } = useAttempt();
  const { base, text } = draft ?? { base: file.text, text: file.text };
  const overtaken = base !== file.text && !busy;
  const saveOver = (base: string) => run(askMemory({ type: "save", file: file.name, base, text }), onClose);

  function dropDraft() {
    setDraft(undefined);
    reset();
  }

  return (
    <Dialog label={`Edit ${file.name}`} className="memory-editor" onClose={onClose}>
      <h2>{file.name}</h2>
      <div className="memory-texts fields">
        <div className="field">
          <label htmlFor="memory-text">{overtaken ? "Your text" : "Markdown"}</label>
          <textarea
            id="memory-text"
            className="input"
            spellCheck={false}
            value={text}
            onChange={({ target }) => setDraft({ base, text: target.value })}
          />
        </div>
        {overtaken && (
          <div className="field">
            <label htmlFor="memory-current">The file now</label>
            <textarea id="memory-current" className="input" readOnly value={file.text} />
          </div>
        )}
      </div>
      {error && <ErrorNote error={error} />}
      <div className="button-row">
        <p className="hint" role="status">
          {overtaken
            ? "The file changed while you were editing. Copy over what you want to keep."
            : "The main sections always stay. You can add your own."}
        </p>
        <Button onClick={onClose}>Cancel</Button>
        {overtaken && <Button onClick={dropDraft}>Use the file's text</Button>}
        {/* The key keeps a press that was aimed at Save from landing on Replace. */}
        <Button
          key={String(overtaken)}
          tone={overtaken ? "danger" : "primary"}
          busy={busy}
          onClick={() => saveOver(overtaken ? file.text : base)}
        >
          {overtaken ? "Replace it with mine" : "Save file"}
        </Button>
      </div>
    </Dialog>
  );
}
