// The one button that shows Errand at work with no model.

import { Play, Route } from "lucide-react";
import { Banner } from "../controls/Banner";
import { Button } from "../controls/Button";
import { ErrorNote } from "../controls/ErrorNote";
import { Spinner } from "../controls/Spinner";
import { useAttempt } from "../state/useAttempt";
import { runSample } from "./requests";

export function SampleOffer({ lead }: { lead: string }) {
  const { run, busy, error } = useAttempt();
  const text = (
    <>
      <strong>{lead}</strong> Watch a routine sign in to a practice shop on this computer and make a spreadsheet.
    </>
  );
  return (
    <div className="sample-offer fields">
      <Banner icon={Route} tone="accent" text={text}>
        <Button icon={Play} busy={busy} onClick={() => run(runSample())}>
          Run the sample
        </Button>
      </Banner>
      {error && <ErrorNote error={error} />}
    </div>
  );
}

/** As the last of a new thread's examples. */
export function SampleExample() {
  const { run, busy, error } = useAttempt();
  return (
    <>
      <button type="button" className="example" aria-busy={busy} onClick={() => busy || run(runSample())}>
        {busy ? <Spinner /> : <Route />} Run a sample routine on a practice shop, with no model
      </button>
      {error && <ErrorNote error={error} />}
    </>
  );
}
