// What sets a routine's run apart from the agent's in the chat.

import { ArrowLeft, Route, Sparkles } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "../controls/Button";
import { labelOf, TRIGGERS } from "../routines/words";
import { openRoutines } from "../state/actions";
import { useSession } from "../state/stores";
import type { HandOverRow, RoutineRow } from "./rows";
import "./Routine.css";

export function RoutineStart({
  launch: { name, values, dry_run, trigger },
  task,
}: Pick<RoutineRow, "launch" | "task">) {
  const place = useSession((session) => session.routinesPlace);
  const fromBatch = trigger === "batch" && place.routine === name && place.batch !== undefined;
  return (
    <article className="routine-start" aria-label="Routine">
      <header>
        <h2>
          <Route /> {dry_run ? "Dry run of a routine" : "Routine"}
          {trigger !== "person" && ` · ${TRIGGERS[trigger]}`}
        </h2>
        <Button
          tone="quiet"
          icon={fromBatch ? ArrowLeft : undefined}
          onClick={() => openRoutines(fromBatch ? place : { routine: name })}
        >
          {fromBatch ? "Back to the batch" : "Open the routine"}
        </Button>
      </header>
      <p dir="auto">{name}</p>
      {/* The task names the values of the day it was saved, so this run's own stand in its place. */}
      {Object.keys(values).length === 0 ? (
        task && (
          <p className="routine-start-task" dir="auto">
            {task}
          </p>
        )
      ) : (
        <dl>
          {Object.entries(values).map(([parameter, value]) => (
            <div key={parameter}>
              <dt>{labelOf(parameter)}</dt>
              <dd dir="auto">{value}</dd>
            </div>
          ))}
        </dl>
      )}
      <p className="hint">
        {dry_run
          ? "It stops before the first step that has consequences."
          : "These steps are saved ones. No model chooses them, except where it says so."}
      </p>
    </article>
  );
}

const RETURNS = { done: "The routine took over again.", failed: "The model did not finish this step." };

export function HandOver({ number, sentence, cause, state, children }: HandOverRow & { children: ReactNode }) {
  const heading = cause === null ? `The model does step ${number}` : `The model repairs step ${number}`;
  return (
    <section className="hand-over" aria-label={heading}>
      <header>
        <h2>
          <Sparkles /> {heading}
        </h2>
        <p>{sentence}</p>
        {cause && <p className="hint">{cause}</p>}
      </header>
      {children}
      {state !== "working" && <p className="hint">{RETURNS[state]}</p>}
    </section>
  );
}
