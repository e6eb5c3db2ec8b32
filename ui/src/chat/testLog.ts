// Entries for the tests to build logs from.

import type { EntryBody, Outcome, QuestionKind, RunStatus } from "../generated/protocol";

export const said = (text: string): EntryBody => ({ type: "user_message", text });
export const replied = (text: string, calls: string[] = [], reasoning = ""): EntryBody => ({
  type: "model_replied",
  text,
  reasoning,
  calls: calls.map((id) => ({ id, name: `tool_${id}`, arguments: "{}" })),
  usage: { input_tokens: 100, cached_tokens: 40, output_tokens: 7 },
});
export const started = (call_id: string): EntryBody => ({
  type: "action_started",
  call_id,
  summary: `Doing ${call_id}`,
});
export const finished = (call_id: string, outcome: Outcome = "done", image: string | null = null): EntryBody => ({
  type: "action_finished",
  call_id,
  outcome,
  summary: `Did ${call_id}`,
  text: `Result of ${call_id}`,
  image,
});
export const asked = (call_id: string, kind: QuestionKind, agent?: number): EntryBody => ({
  asker: agent ? { agent, title: `Part ${agent}` } : undefined,
  type: "question_asked",
  call_id,
  kind,
  text: "May I?",
  options: [],
});
export const approved = (question: number): EntryBody => ({
  type: "question_answered",
  question,
  answer: { type: "approved" },
});
export const ended = (status: RunStatus): EntryBody => ({ type: "run_finished", status, error: null });

export const began: EntryBody = { type: "run_started", model: "m", time_zone: "UTC" };
export const by = (agent: number, body: EntryBody): EntryBody => ({ type: "subagent", agent, body });
export const launched: EntryBody[] = [
  {
    type: "routine_started",
    task: "Pay the bills",
    launch: { name: "bills", values: {}, dry_run: false, trigger: "person", approved: false },
  },
  { type: "run_started", model: "Routine", time_zone: "UTC" },
];
