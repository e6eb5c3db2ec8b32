import { useCallback, useRef, useState } from "react";
import type { ErrandError } from "../generated/protocol";
import { toError } from "./errors";

interface Progress {
  status: "idle" | "busy" | "succeeded" | "failed";
  error?: ErrandError;
}

/** Follows a piece of work that can fail. Only the latest one since `reset` is reported. */
export function useAttempt() {
  const [progress, setProgress] = useState<Progress>({ status: "idle" });
  const latest = useRef(0);

  const reset = useCallback(() => {
    latest.current++;
    setProgress({ status: "idle" });
  }, []);

  const run = useCallback(async <T>(work: Promise<T>, onSuccess?: (value: T) => void) => {
    const turn = ++latest.current;
    setProgress({ status: "busy" });
    try {
      const value = await work;
      if (turn !== latest.current) return;
      setProgress({ status: "succeeded" });
      onSuccess?.(value);
    } catch (thrown) {
      if (turn === latest.current) setProgress({ status: "failed", error: toError(thrown) });
    }
  }, []);

  return { ...progress, busy: progress.status === "busy", run, reset };
}
