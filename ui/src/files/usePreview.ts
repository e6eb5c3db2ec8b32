import { useCallback, useEffect, useRef, useState } from "react";
import type { ErrandError, FileInfo, Preview } from "../generated/protocol";
import { execute } from "../host/commands";
import type { ThreadFile } from "../host/files";
import { toError } from "../state/errors";
import { useFileList } from "./useFileList";

interface Shown {
  /** Each reading of the file has a `version` of its own. */
  preview?: Preview & { version: number };
  error?: ErrandError;
}

const stampOf = (file?: FileInfo) => file && `${file.modified_at} ${file.size}`;

/** A file's preview, read again whenever the file changes. */
export function usePreview({ thread, path }: ThreadFile) {
  const [shown, setShown] = useState<Shown>({});
  const listed = stampOf(useFileList(thread).files?.find((file) => file.path === path));
  /** The stamp of the last reading. The next one waits for it, so that they cannot overtake each other. */
  const lastRead = useRef<Promise<string | undefined>>(Promise.resolve(undefined));
  const versions = useRef(0);

  const read = useCallback(async () => {
    const version = ++versions.current;
    const show = async () => {
      const preview = await execute({ type: "preview_file", thread, path });
      setShown({ preview: { ...preview, version } });
      return preview;
    };
    try {
      const { file, content } = await show();
      if (content.type === "table" && content.partial) await show();
      return stampOf(file);
    } catch (thrown) {
      setShown({ error: toError(thrown) });
      return undefined;
    }
  }, [thread, path]);

  useEffect(() => {
    lastRead.current = lastRead.current.then((stamp) => (stamp && stamp === listed ? stamp : read()));
  }, [listed, read]);

  function retry() {
    setShown({});
    lastRead.current = lastRead.current.then(read);
  }

  return { ...shown, retry };
}
