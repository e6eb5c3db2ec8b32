import { Check, Download, ExternalLink, FolderOpen } from "lucide-react";
import { useEffect, useState } from "react";
import { Button } from "../controls/Button";
import { ErrorNote } from "../controls/ErrorNote";
import { openFile, saveFileAs, showInFolder, type ThreadFile } from "../host/files";
import { useAttempt } from "../state/useAttempt";

const SAVED_MS = 2500;

/** Save as, Open and Show in folder, with the note to show when one of them fails. */
export function useFileActions(file: ThreadFile) {
  const { run, reset, error } = useAttempt();
  const [saved, setSaved] = useState(false);
  const show = () => run(showInFolder(file));

  useEffect(() => {
    const timer = saved ? setTimeout(setSaved, SAVED_MS, false) : undefined;
    return () => clearTimeout(timer);
  }, [saved]);

  const actions = [
    {
      id: "save",
      label: saved ? "Saved" : "Save as",
      icon: saved ? Check : Download,
      onClick: () => run(saveFileAs(file), setSaved),
    },
    { id: "open", label: "Open", icon: ExternalLink, onClick: () => run(openFile(file)) },
    { id: "show", label: "Show in folder", icon: FolderOpen, onClick: show },
  ];
  const failure = error && (
    <ErrorNote error={error}>
      {error.code === "invalid_input" && <Button onClick={show}>Show in folder</Button>}
      <Button onClick={reset}>Dismiss</Button>
    </ErrorNote>
  );
  return { actions, failure };
}
