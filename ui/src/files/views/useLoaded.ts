import { useEffect, useState } from "react";

/**
 * The result of `load`, which must keep its identity. A failure is thrown to the preview around the view.
 * The signal aborts when the result is no longer wanted.
 */
export function useLoaded<T>(load: (unwanted: AbortSignal) => Promise<T>): T | undefined {
  const [result, setResult] = useState<{ value: T } | { thrown: unknown }>();

  useEffect(() => {
    const control = new AbortController();
    load(control.signal)
      .then(
        (value) => ({ value }),
        (thrown) => ({ thrown }),
      )
      .then((settled) => control.signal.aborted || setResult(settled));
    return () => control.abort();
  }, [load]);

  if (result && "thrown" in result) throw result.thrown;
  return result?.value;
}

export function whenUnwanted(unwanted: AbortSignal, release: () => void) {
  if (unwanted.aborted) release();
  else unwanted.addEventListener("abort", release);
}
