// What a thread and its latest run have taken, as a pure function of the log.

import type { Entry, Limits, Usage } from "../generated/protocol";
import { ROUTINE_MODEL } from "./replay";

interface Spent extends Required<Usage> {
  /** Some call had no price, so `cost` is only a part of the whole. */
  unpriced: boolean;
}

interface RunSpent extends Spent {
  limits?: Limits;
  steps: number;
  /** The run is a routine's, which by itself uses no model. */
  routine?: "alone" | "helped";
  /** Up to the last entry. */
  workedMs: number;
  /** The time of the last entry, if the work has gone on since. */
  workingSince?: number;
}

export interface Spending {
  run: RunSpent;
  /** Rewound replies count too, as they were paid for. */
  thread: Spent;
}

const NOTHING: Spent = { input_tokens: 0, cached_tokens: 0, output_tokens: 0, cost: 0, unpriced: false };

/** Undefined before the first run. */
export function spendingOf(log: Entry[]): Spending | undefined {
  const thread = { ...NOTHING };
  let run: RunSpent | undefined;
  let asking = false;
  let ended = false;
  /** The time worked at the last entry that cannot have been written on finding the run cut off. */
  let surelyWorkedMs = 0;

  for (const { created_at, body: outer } of log) {
    if (outer.type === "run_started") {
      run = { ...NOTHING, limits: outer.limits, steps: 0, workedMs: 0 };
      if (outer.model === ROUTINE_MODEL) run.routine = "alone";
      asking = ended = false;
    }
    if (!run) continue;
    const body = outer.type === "subagent" ? outer.body : outer;
    if (body.type === "model_replied") run.steps += 1;
    if (body.type === "step_handed_over") run.routine = "helped";
    if ("usage" in body && body.usage && tokensOf(body.usage) > 0)
      for (const total of [run, thread]) add(total, body.usage);

    // The log does not say when a takeover began, so the whole gap before its end is the person's.
    if (body.type !== "handed_back") run.workedMs += Math.max(0, created_at - (run.workingSince ?? created_at));
    if (body.type === "question_asked" || body.type === "question_answered") asking = body.type === "question_asked";
    if (body.type !== "action_finished" && body.type !== "run_finished") surelyWorkedMs = run.workedMs;
    if (outer.type === "run_finished") {
      if (outer.error?.code === "interrupted") run.workedMs = surelyWorkedMs;
      ended = true;
    }
    run.workingSince = asking || ended ? undefined : created_at;
  }
  return run && { run, thread };
}

export const tokensOf = ({ input_tokens, output_tokens }: Usage) => input_tokens + output_tokens;

function add(total: Spent, { input_tokens, cached_tokens, output_tokens, cost }: Usage) {
  total.input_tokens += input_tokens;
  total.cached_tokens += cached_tokens;
  total.output_tokens += output_tokens;
  total.cost += cost ?? 0;
  total.unpriced ||= cost === undefined;
}

export function clock(ms: number): string {
  const seconds = Math.floor(ms / 1000);
  const [hours, minutes] = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60];
  const padded = (part: number) => `${part}`.padStart(2, "0");
  return `${hours ? `${hours}:${padded(minutes)}` : minutes}:${padded(seconds % 60)}`;
}

/** A small sum keeps two digits that matter, so that it never reads as nothing. */
export function dollars(amount: number): string {
  const small = amount > 0 && amount < 0.1;
  return `$${small ? amount.toLocaleString("en", { maximumSignificantDigits: 2 }) : amount.toFixed(2)}`;
}
