// What shows of attachments: in the composer, over the window during a drag, and on a sent message.

import { FileUp, X } from "lucide-react";
import { useEffect, useState } from "react";
import { Button, IconButton } from "../controls/Button";
import { ErrorNote } from "../controls/ErrorNote";
import type { FileInfo, ThreadId } from "../generated/protocol";
import { watchDrags } from "../host/files";
import { COMPOSER_ID, focusField } from "../shell/focus";
import { showPreview } from "../state/side";
import { type Attached, attach, detach, useAttachments } from "./attachments";
import { FileIcon } from "./FileIcon";
import { nameOf, sizeInWords } from "./names";
import "./Attaching.css";

export function AttachedFiles({ thread }: { thread: ThreadId }) {
  const files = useAttachments(({ attached }) => attached[thread]);
  if (!files?.length) return null;

  function remove(file: Attached) {
    detach(thread, [file]);
    focusField(COMPOSER_ID);
  }

  return (
    <ul className="file-chips" aria-label="Attachments">
      {files.map((file) => (
        <li key={file.id} className="file-chip">
          <ChipLabel name={file.name} size={file.size} />
          <IconButton label={`Remove ${file.name}`} icon={X} onClick={() => remove(file)} />
        </li>
      ))}
    </ul>
  );
}

export function SentFiles({ thread, files }: { thread: ThreadId; files: FileInfo[] }) {
  return (
    <div className="file-chips">
      {files.map(({ path, size }) => (
        <button key={path} type="button" className="file-chip" onClick={() => showPreview(thread, path)}>
          <ChipLabel name={nameOf(path)} size={size} />
        </button>
      ))}
    </div>
  );
}

function ChipLabel({ name, size }: { name: string; size: number }) {
  return (
    <>
      <FileIcon path={name} />
      <bdi className="truncate" title={name}>
        {name}
      </bdi>
      <span className="hint">{sizeInWords(size)}</span>
    </>
  );
}

export function AttachRefusal({ thread }: { thread: ThreadId }) {
  const refusal = useAttachments((attachments) => attachments.refusal);
  if (refusal?.thread !== thread) return null;
  return (
    <ErrorNote error={refusal.error}>
      <Button onClick={() => useAttachments.setState({ refusal: null })}>Dismiss</Button>
    </ErrorNote>
  );
}

/** The whole window takes a drop, unless a dialog is open. */
export function DropTarget({ thread }: { thread: ThreadId }) {
  const [over, setOver] = useState(false);

  useEffect(
    () =>
      watchDrags(({ phase, paths }) => {
        // A dragged link is reported as if its address were a path.
        const files = document.querySelector("dialog[open]") ? [] : paths.filter((path) => !/^\w{2,}:/.test(path));
        setOver(phase === "over" && files.length > 0);
        if (phase === "dropped" && files.length > 0) attach(thread, files);
      }),
    [thread],
  );

  if (!over) return null;
  return (
    <div className="drop-target">
      <FileUp />
      <strong>Drop to attach</strong>
      <p>Files of up to 200 MB go with your next message.</p>
    </div>
  );
}
