import { ChevronUp, ListTodo, Pencil } from "lucide-react";
import { useEffect, useRef, useState } from "react";
import { Button, IconButton } from "../controls/Button";
import { ErrorNote } from "../controls/ErrorNote";
import { focusAtEnd } from "../controls/TextArea";
import type { ThreadId, Todo } from "../generated/protocol";
import { execute } from "../host/commands";
import { COMPOSER_ID, focusField } from "../shell/focus";
import { useAttempt } from "../state/useAttempt";
import { Checklist } from "./Checklist";
import { sameItems, toItems, toPlan, withProgress } from "./draft";
import { PlanEditor } from "./PlanEditor";
import "./plan.css";

/** In a lower window the checklist opens only when asked. */
const ROOMY = "(height >= 720px)";

interface PlanDockProps {
  thread: ThreadId;
  /** Undefined while there is none to show. An edit that has begun stays, whatever becomes of the plan. */
  plan?: Todo[];
  running: boolean;
}

/** The live plan, between the chat and the composer. */
export function PlanDock({ thread, plan, running }: PlanDockProps) {
  const [chosen, setChosen] = useState<boolean>();
  const [editing, setEditing] = useState<Todo[]>();
  const shown = plan ?? editing;
  if (!shown) return null;

  const open = editing !== undefined || (chosen ?? (running && matchMedia(ROOMY).matches));
  const done = shown.filter(({ status }) => status === "completed").length;
  const current = shown.filter(({ status }) => status === "in_progress").map(({ content }) => content);

  function stopEditing() {
    setEditing(undefined);
    focusField(COMPOSER_ID);
  }

  return (
    <div className="column">
      <section className="plan-dock" aria-label="Current plan">
        <div className="plan-bar">
          <button type="button" aria-expanded={open} disabled={Boolean(editing)} onClick={() => setChosen(!open)}>
            <ListTodo />
            <strong>Plan</strong>
            <span className="plan-count">
              {done} of {shown.length}
            </span>
            <progress aria-hidden="true" value={done} max={shown.length} />
            <bdi className="truncate">{!open && current.join(" · ")}</bdi>
            {!editing && <ChevronUp />}
          </button>
          {!editing && <IconButton label="Edit the plan" icon={Pencil} onClick={() => setEditing(shown)} />}
        </div>
        {editing && <Editing thread={thread} before={editing} latest={shown} onDone={stopEditing} />}
        {open && !editing && <Following plan={shown} />}
      </section>
    </div>
  );
}

/** Keeps the first item that is not completed in sight. */
function Following({ plan }: { plan: Todo[] }) {
  const box = useRef<HTMLDivElement>(null);
  const next = plan.findIndex(({ status }) => status !== "completed");
  useEffect(() => {
    box.current?.scrollTo({ top: box.current.querySelectorAll("li")[next - 1]?.offsetTop ?? 0 });
  }, [next]);
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls.
    <div ref={box} className="plan-body" tabIndex={0}>
      <Checklist plan={plan} />
    </div>
  );
}

interface EditingProps {
  thread: ThreadId;
  before: Todo[];
  latest: Todo[];
  onDone: () => void;
}

function Editing({ thread, before, latest, onDone }: EditingProps) {
  const [draft, setDraft] = useState(() => toItems(before));
  const saving = useAttempt();
  const form = useRef<HTMLFormElement>(null);
  const items = withProgress(draft, latest);
  const todos = toPlan(items);
  useEffect(() => focusAtEnd(form.current?.querySelector("textarea") ?? null), []);

  function save() {
    if (sameItems(todos, latest)) onDone();
    else saving.run(execute({ type: "edit_plan", thread, todos }), onDone);
  }

  return (
    <form ref={form} onKeyDown={({ key }) => key === "Escape" && onDone()}>
      <div className="plan-body">
        <PlanEditor items={items} onChange={setDraft} />
      </div>
      {saving.error && <ErrorNote error={saving.error} />}
      <div className="button-row">
        <p className="hint" role="status">
          {saving.busy || sameItems(before, latest)
            ? "Errand follows it from its next step."
            : "Errand has rewritten the plan meanwhile. Saving puts yours in its place."}
        </p>
        <Button onClick={onDone}>Cancel</Button>
        <Button tone="primary" busy={saving.busy} disabled={todos.length === 0} onClick={save}>
          Save the plan
        </Button>
      </div>
    </form>
  );
}
