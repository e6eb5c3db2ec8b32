import { useEffect, useState } from "react";
import { execute } from "../host/commands";
import type { ThreadFile } from "../host/files";
import { useAttempt } from "../state/useAttempt";
import { Failed } from "./Placeholder";

export function FilePreview({ thread, path }: ThreadFile) {
  const [text, setText] = useState("");
  const { run, error } = useAttempt();
  useEffect(() => {
    run(execute({ type: "preview_file", thread, path }), (preview) => setText(preview.text));
  }, [run, thread, path]);
  return error ? <Failed error={error} /> : <pre>{text}</pre>;
}
