// The chat as a pure function of a thread's log.

import type {
  Answer,
  Entry,
  ErrandError,
  FileInfo,
  Outcome,
  Question,
  QuestionKind,
  RunStatus,
  ToolCall,
  Usage,
} from "../generated/protocol";

export interface Transcript {
  rows: Row[];
  /** Rewound replies count too, as they were paid for. */
  usage: Usage;
  /** The question that waits for the person. */
  pending?: QuestionRow;
  /** The step under way. */
  acting?: Step;
  /** The persistent profile that the thread browses in. */
  profile?: string;
}

export type Row = TaskRow | ReplyRow | WorkRow | FileRow | QuestionRow | HandBackRow | EndingRow;

export interface TaskRow {
  kind: "task";
  seq: number;
  text: string;
  attachments?: FileInfo[];
}

export interface ReplyRow {
  kind: "reply";
  seq: number;
  text: string;
  /** An answer, as opposed to a remark on the way to one. */
  final: boolean;
}

/** Thoughts and steps with nothing else between them. */
export interface WorkRow {
  kind: "work";
  seq: number;
  items: (Thought | Step)[];
}

export interface Thought {
  kind: "thought";
  seq: number;
  text: string;
}

export interface Step {
  kind: "step";
  seq: number;
  call?: ToolCall;
  summary: string;
  outcome: Outcome | "running";
  result?: string;
  image?: string;
}

export interface FileRow {
  kind: "file";
  seq: number;
  file: FileInfo;
  /** Where the output folder got its copy. */
  copy: string | null;
}

export interface QuestionRow {
  kind: "question";
  seq: number;
  question: Question;
  /** Absent while it waits, and if the run ended first. */
  answer?: Answer;
}

export interface HandBackRow {
  kind: "handed_back";
  seq: number;
}

/** A run that ended without an answer. */
export interface EndingRow {
  kind: "ending";
  seq: number;
  status: Exclude<RunStatus, "done" | "waiting">;
  error: ErrandError | null;
}

/** For these, asking is all that the call does, so its step would only repeat the card. */
const CARD_ONLY: QuestionKind[] = ["text", "confirmation", "takeover"];

export function transcribe(log: Entry[]): Transcript {
  const rows: Row[] = [];
  const calls = new Map<string, ToolCall>();
  const steps = new Map<string, Step>();
  const shownAsCards = new Set<string>();
  let pending: QuestionRow | undefined;
  let acting: Step | undefined;
  let profile: string | undefined;

  function addWork(item: Thought | Step) {
    const last = rows.at(-1);
    if (last?.kind === "work") last.items.push(item);
    else rows.push({ kind: "work", seq: item.seq, items: [item] });
  }

  function addStep(seq: number, callId: string, summary: string): Step {
    const step: Step = { kind: "step", seq, call: calls.get(callId), summary, outcome: "running" };
    steps.set(callId, step);
    if (!shownAsCards.has(callId)) addWork(step);
    return step;
  }

  const entries = withoutRewound(log);
  for (const { body } of entries) {
    if (body.type === "question_asked" && CARD_ONLY.includes(body.kind)) shownAsCards.add(body.call_id);
  }

  for (const { seq, body } of entries) {
    switch (body.type) {
      case "user_message":
        rows.push({ kind: "task", seq, text: body.text, attachments: body.attachments });
        break;
      case "model_replied":
        for (const call of body.calls) calls.set(call.id, call);
        if (body.reasoning.trim()) addWork({ kind: "thought", seq, text: body.reasoning });
        if (body.text.trim()) rows.push({ kind: "reply", seq, text: body.text, final: body.calls.length === 0 });
        break;
      case "action_started":
        acting = addStep(seq, body.call_id, body.summary);
        break;
      case "action_finished": {
        const step = steps.get(body.call_id) ?? addStep(seq, body.call_id, body.summary);
        step.summary = body.summary;
        step.outcome = body.outcome;
        step.result = body.text;
        step.image = body.image ?? step.image;
        if (acting === step) acting = undefined;
        if (pending?.question.call_id === body.call_id) pending = undefined;
        break;
      }
      case "screenshot_taken": {
        const step = steps.get(body.call_id);
        if (step) step.image ??= body.image;
        break;
      }
      case "question_asked":
        pending = { kind: "question", seq, question: body };
        rows.push(pending);
        break;
      case "question_answered":
        if (pending?.seq === body.question) {
          pending.answer = body.answer;
          pending = undefined;
        }
        break;
      case "run_finished":
        if (body.status === "waiting") break;
        if (acting) acting.outcome = "unknown";
        acting = pending = undefined;
        if (body.status !== "done") rows.push({ kind: "ending", seq, status: body.status, error: body.error });
        break;
      case "handed_back":
        rows.push({ kind: "handed_back", seq });
        break;
      case "run_started":
        profile = body.profile ?? profile;
        break;
      case "file_presented":
        rows.push({ kind: "file", seq, file: body.file, copy: body.copy });
        break;
      case "plan_written":
      case "subagent":
      case "delegated":
      case "compacted":
      case "reviewed":
      case "reopened":
      case "private_site_read":
      case "rewound":
        break;
      default:
        body satisfies never;
    }
  }
  return { rows, usage: totalUsage(log), pending, acting, profile };
}

function withoutRewound(log: Entry[]): Entry[] {
  let kept: Entry[] = [];
  for (const entry of log) {
    const { body } = entry;
    if (body.type === "rewound") kept = kept.filter(({ seq }) => seq < body.from);
    else kept.push(entry);
  }
  return kept;
}

function totalUsage(log: Entry[]): Usage {
  const total = { input_tokens: 0, cached_tokens: 0, output_tokens: 0 };
  for (const { body } of log) {
    if (body.type !== "model_replied" || !body.usage) continue;
    total.input_tokens += body.usage.input_tokens;
    total.cached_tokens += body.usage.cached_tokens;
    total.output_tokens += body.usage.output_tokens;
  }
  return total;
}
