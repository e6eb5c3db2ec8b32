import { useEffect, useState } from "react";
import type { ErrandError, FileInfo, ThreadId } from "../generated/protocol";
import { execute } from "../host/commands";
import { toError } from "../state/errors";
import { useMirror } from "../state/stores";

/** Files also change with no entry to tell of it: under a long command, or in the person's own programs. */
const POLL_MS = 1500;

/** A thread's files, kept current. */
export function useFileList(thread: ThreadId) {
  const [list, setList] = useState<{ files?: FileInfo[]; error?: ErrandError }>({});
  const lastSeq = useMirror(({ log }) => log?.entries.at(-1)?.seq);

  // biome-ignore lint/correctness/useExhaustiveDependencies: any new entry may have changed the files.
  useEffect(() => {
    let wanted = true;
    let timer: number | undefined;
    async function read() {
      const next = await execute({ type: "list_files", thread }).then(
        (files) => ({ files }),
        (thrown) => ({ error: toError(thrown) }),
      );
      if (!wanted) return;
      setList((known) => (JSON.stringify(known) === JSON.stringify(next) ? known : next));
      timer = setTimeout(read, POLL_MS);
    }
    read();
    return () => {
      wanted = false;
      clearTimeout(timer);
    };
  }, [thread, lastSeq]);

  return list;
}
