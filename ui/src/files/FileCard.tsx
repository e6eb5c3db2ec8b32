import { Check } from "lucide-react";
import { memo } from "react";
import { Button } from "../controls/Button";
import type { FileInfo, ThreadId } from "../generated/protocol";
import { showPreview, useShownView } from "../state/side";
import { useSession } from "../state/stores";
import { FileIcon, kindOf } from "./FileIcon";
import { nameOf, sizeInWords } from "./names";
import { useFileActions } from "./useFileActions";
import "./FileCard.css";

interface FileCardProps {
  thread: ThreadId;
  file: FileInfo;
  copy: string | null;
}

/** A presented file, in the chat. */
export const FileCard = memo(function FileCard({ thread, file: { path, size }, copy }: FileCardProps) {
  const { actions, failure } = useFileActions({ thread, path });
  const previewing = useShownView(thread) === "preview";
  const chosen = useSession((session) => session.sides[thread]?.path === path);
  const name = nameOf(path);

  return (
    <article className="file-card" aria-label={name} data-shown={previewing && chosen}>
      <button
        type="button"
        className="file-card-face"
        title={`Preview ${name}`}
        onClick={() => showPreview(thread, path)}
      >
        <FileIcon path={path} />
        <span>
          <bdi className="truncate">{name}</bdi>
          <span className="hint">
            {kindOf(path).name} · {sizeInWords(size)}
          </span>
        </span>
      </button>
      <div className="file-card-actions">
        {actions.map(({ id, label, icon, onClick }) => (
          <Button key={id} tone="quiet" icon={icon} onClick={onClick}>
            {label}
          </Button>
        ))}
      </div>
      {copy && (
        <p className="file-card-copy hint">
          <Check />
          <span>
            Copied to <bdi>{copy}</bdi>
          </span>
        </p>
      )}
      {failure}
    </article>
  );
});
