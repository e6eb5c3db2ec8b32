import { useState } from "react";
import { Button } from "../controls/Button";
import { ErrorNote } from "../controls/ErrorNote";
import type { Answer, ThreadId, Todo } from "../generated/protocol";
import { execute } from "../host/commands";
import { useAttempt } from "../state/useAttempt";
import { sameItems, toItems, toPlan } from "./draft";
import { PlanEditor } from "./PlanEditor";

interface PlanApprovalProps {
  thread: ThreadId;
  plan: Todo[];
  onAnswer: (answer: Answer) => void;
}

/** What is approved is always what is on the screen: the plan is saved first if it differs. */
export function PlanApproval({ thread, plan, onAnswer }: PlanApprovalProps) {
  const [items, setItems] = useState(() => toItems(plan));
  const saving = useAttempt();
  const todos = toPlan(items);

  function approve() {
    const saved = sameItems(todos, plan) ? Promise.resolve(null) : execute({ type: "edit_plan", thread, todos });
    saving.run(saved, () => onAnswer({ type: "approved" }));
  }

  return (
    <>
      <p className="hint">Errand waits for your yes before it acts. Change anything you like.</p>
      <PlanEditor items={items} onChange={setItems} />
      {saving.error && <ErrorNote error={saving.error} />}
      <div className="button-row">
        <Button tone="primary" busy={saving.busy} disabled={todos.length === 0} onClick={approve}>
          Approve
        </Button>
        <Button onClick={() => onAnswer({ type: "denied" })}>Deny</Button>
      </div>
    </>
  );
}
