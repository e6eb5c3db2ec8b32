// What a model did in place of the steps that failed, for the person to accept or reject.

import { Check, Wrench, X } from "lucide-react";
import { useState } from "react";
import { Button } from "../controls/Button";
import { ErrorNote } from "../controls/ErrorNote";
import type { Repair, ThreadId } from "../generated/protocol";
import { useAttempt } from "../state/useAttempt";
import { ThreadLink, takeFocus } from "./parts";
import { askRoutines, useRoutines } from "./requests";
import { Sentence } from "./Sentence";
import "./Repair.css";

/** In the repaired run's own thread. */
export function RepairOffer({ name, thread }: { name: string; thread: ThreadId }) {
  const repair = useRoutines().value?.find((routine) => routine.name === name)?.repair;
  return <PendingRepair name={name} repair={repair?.thread === thread ? repair : null} />;
}

interface PendingRepairProps {
  name: string;
  repair: Repair | null;
  /** Offers the run in which it was made. */
  linked?: boolean;
}

/** Once it is settled, a line says how, and takes the focus from the button that has gone. */
export function PendingRepair({ name, repair, linked }: PendingRepairProps) {
  const [settled, setSettled] = useState<{ thread: ThreadId; accept: boolean }>();
  const { run, busy, error } = useAttempt();

  if (settled && (!repair || repair.thread === settled.thread)) {
    return (
      <p ref={takeFocus} className="repair-settled" role="status" tabIndex={-1}>
        {settled.accept ? <Check /> : <X />}
        {settled.accept
          ? "Repair accepted. The next run takes the new steps."
          : "Repair rejected. The routine is as it was."}
      </p>
    );
  }
  if (!repair) return null;
  const { thread, changes } = repair;
  const settle = (accept: boolean) =>
    busy || run(askRoutines({ type: "settle_repair", name, accept }), () => setSettled({ thread, accept }));

  return (
    <section className="question repair" data-pending aria-label="Repair">
      <h3>
        <Wrench /> Repair
      </h3>
      <p>The model found another way. Accept it, and later runs take it with no model.</p>
      {changes.map(({ number, cause, before, after }) => (
        <div key={number} className="repair-change">
          <p className="hint">
            Step {number}: {cause}
          </p>
          <dl>
            <dt>Before</dt>
            <dd data-side="before">
              <Sentence text={before} />
            </dd>
            <dt>After</dt>
            <dd data-side="after">
              {after.length === 0 && "The step is left out."}
              {after.map((sentence, index) => (
                // biome-ignore lint/suspicious/noArrayIndexKey: steps may read alike, and never move.
                <p key={index}>
                  <Sentence text={sentence} />
                </p>
              ))}
            </dd>
          </dl>
        </div>
      ))}
      {error && <ErrorNote error={error} />}
      <div className="button-row">
        <Button tone="primary" onClick={() => settle(true)}>
          Accept
        </Button>
        <Button onClick={() => settle(false)}>Reject</Button>
        {linked && <ThreadLink thread={thread}>See the run</ThreadLink>}
      </div>
    </section>
  );
}
