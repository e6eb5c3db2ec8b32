import { useCallback, useEffect, useState } from "react";
import { Button } from "../controls/Button";
import { ErrorNote } from "../controls/ErrorNote";
import { useAttempt } from "../state/useAttempt";

/** A view that every request answers with. `send` must keep its identity. */
export function useView<Request, View>(send: (request: Request | { type: "read" }) => Promise<View>) {
  const [view, setView] = useState<View>();
  const { run, error } = useAttempt();
  const load = useCallback(() => void run(send({ type: "read" }), setView), [run, send]);
  useEffect(load, [load]);

  async function change(request: Request): Promise<View> {
    try {
      const changed = await send(request);
      setView(changed);
      return changed;
    } catch (thrown) {
      // A request that failed may have been carried out in part.
      load();
      throw thrown;
    }
  }

  const failure = error && (
    <ErrorNote error={error}>
      <Button onClick={load}>Try again</Button>
    </ErrorNote>
  );
  return { view, change, failure };
}
