import { useEffect, useState } from "react";
import type { ErrandError, MemoryRequest, MemoryView } from "../generated/protocol";
import { execute } from "../host/commands";
import { toError } from "../state/errors";
import { useSession } from "../state/stores";

/** The views follow by themselves, since the engine announces each change. */
export const askMemory = (request: MemoryRequest) => execute({ type: "memory", request });

/** Memory as it stands, with the newest `count` diary entries that match `search`. */
export function useMemory(search = "", count = 0): { view?: MemoryView; error?: ErrandError } {
  const version = useSession((session) => session.memoryVersion);
  const [read, setRead] = useState({});

  // biome-ignore lint/correctness/useExhaustiveDependencies: a new version is the reason to read again.
  useEffect(() => {
    let wanted = true;
    askMemory(count > 0 ? { type: "read_diary", search, count } : { type: "read" }).then(
      (view) => wanted && setRead({ view }),
      (thrown) => wanted && setRead({ error: toError(thrown) }),
    );
    return () => {
      wanted = false;
    };
  }, [version, search, count]);

  return read;
}
