// The chat as a pure function of a thread's log.

import type { Entry, ModelChoice, QuestionKind, Todo } from "../generated/protocol";
import { Crew } from "./crew";
import { Replay } from "./replay";
import type { EndingRow, QuestionRow, RecordedFinding, ReplyRow, Row } from "./rows";
import { Trail } from "./trail";

export interface Transcript {
  rows: Row[];
  /** The question that waits for the person. */
  pending?: QuestionRow;
  /** What the run is busy with, unless it is the model's next reply. */
  doing?: "step" | "subagents" | "review" | "answer";
  /** How the latest run ended, if it can be continued. */
  ending?: EndingRow;
  plan?: Todo[];
  /** The persistent profile that the thread browses in. */
  profile?: string;
  /** The thread's own model, if it has one. */
  model?: ModelChoice;
  findings: Map<number, RecordedFinding>;
  /** The latest task is research, so what the model writes is never the answer itself. */
  research?: boolean;
  /** A routine is under way, and acts by itself or has handed a step to a model. */
  actor?: Replay["actor"];
  /** The latest run is done, and there has been work in the browser that a routine could repeat. */
  repeatable?: boolean;
}

/** For these, asking is all that the call does. */
const CARD_ONLY: QuestionKind[] = ["text", "confirmation", "takeover", "plan"];

const DOUBTS = { passed: undefined, failed: "rejected", unclear: "unreviewed" } as const;

export function transcribe(log: Entry[]): Transcript {
  const entries = withoutRewound(log);
  const carded = callsWithCards(entries);
  const main = new Trail((callId) => carded.has(callId));
  const { rows } = main;
  const crew = new Crew(rows, (callId) => carded.has(callId));
  const replay = new Replay(rows);
  const now: Transcript = { rows, findings: new Map(), model: latestChoice(log) };
  /** While it is, a message steers the task and does not begin another. */
  let underWay = false;
  let attempts = 0;
  let reviewed = 0;
  let reviewing = false;
  /** In research, the reply that asks to finish, until that is decided. */
  let draft: ReplyRow | undefined;

  function dropDraft() {
    if (draft) rows.splice(rows.lastIndexOf(draft), 1);
    draft = undefined;
  }

  function awaitReview(answer: ReplyRow) {
    reviewing = attempts > 0;
    if (reviewing) answer.doubt = "unreviewed";
  }

  function shelveCompletedPlan(seq: number) {
    if (!now.plan?.every(({ status }) => status === "completed")) return;
    main.addWork({ kind: "note", seq, topic: "plan_completed", detail: now.plan });
    now.plan = undefined;
  }

  const lastReply = () => rows.findLast((row) => row.kind === "reply" || row.kind === "attempt");

  for (const { seq, created_at, body } of entries) {
    main.read(seq, body);
    replay.read(seq, body);
    switch (body.type) {
      case "user_message":
        if (!underWay) shelveCompletedPlan(seq);
        rows.push({ kind: "task", seq, text: body.text, attachments: body.attachments });
        if (underWay) break;
        now.research = body.mode?.research;
        attempts = body.mode?.attempts ?? 0;
        if (attempts) rows.push({ kind: "attempt", seq, attempt: 1, of: attempts });
        break;
      case "run_started":
        now.profile = body.profile ?? now.profile;
        now.ending = undefined;
        underWay = true;
        break;
      case "model_replied": {
        const reply = rows.at(-1);
        [draft, reviewing] = [undefined, false];
        if (reply?.kind !== "reply" || reply.seq !== seq) break;
        reply.citable = now.findings.size;
        if (reply.final && now.research) [draft, reply.doubt] = [reply, "draft"];
        else if (reply.final) awaitReview(reply);
        break;
      }
      case "finding_recorded":
        now.findings.set(body.number, { ...body, recordedAt: created_at });
        break;
      case "sent_back": {
        dropDraft();
        const subject = body.uncovered.join("; ");
        main.addWork({ kind: "note", seq, topic: subject ? "went_back" : "matching", subject, detail: body.text });
        break;
      }
      case "answered": {
        dropDraft();
        const citable = now.findings.size;
        const answer: ReplyRow = { kind: "reply", seq, text: body.text, final: true, citable, checked: body };
        rows.push(answer);
        awaitReview(answer);
        break;
      }
      case "reviewed": {
        const reply = lastReply();
        if (reply?.kind === "reply") reply.doubt = DOUBTS[body.verdict];
        rows.push({ kind: "review", seq, review: body });
        [reviewed, reviewing] = [body.attempt, false];
        break;
      }
      case "compacted":
        if (body.cause === "next_attempt") rows.push({ kind: "attempt", seq, attempt: reviewed + 1, of: attempts });
        break;
      case "plan_written":
        now.plan = body.todos;
        if (now.pending?.question.kind === "plan") now.pending.plan = body.todos;
        else if (body.by_person) main.addWork({ kind: "note", seq, topic: "plan_edited", detail: body.todos });
        break;
      case "subagent":
        crew.read(seq, body.agent, body.body);
        if (body.body.type === "action_finished" && now.pending?.question.call_id === body.body.call_id) {
          now.pending = undefined;
        }
        break;
      case "action_finished":
        crew.endCall(body.call_id);
        if (now.pending?.question.call_id === body.call_id) now.pending = undefined;
        break;
      case "question_asked":
        now.pending = { kind: "question", seq, question: body, plan: body.kind === "plan" ? now.plan : undefined };
        rows.push(now.pending);
        break;
      case "question_answered":
        if (now.pending?.seq === body.question) {
          now.pending.answer = body.answer;
          now.pending = undefined;
        }
        break;
      case "run_finished":
        crew.endRun();
        if (body.status === "waiting") break;
        now.pending = draft = undefined;
        underWay = reviewing = false;
        if (body.status === "done") break;
        now.ending = { kind: "ending", seq, status: body.status, error: body.error, routine: replay.routine };
        rows.push(now.ending);
        break;
      case "file_presented":
        rows.push({ kind: "file", seq, file: body.file, copy: body.copy });
        break;
      case "action_started":
      case "screenshot_taken":
      case "handed_back":
      case "reopened":
      case "delegated":
      case "private_site_read":
      case "routine_started":
      case "step_handed_over":
      case "step_returned":
      case "routine_finished":
      case "rewound":
        break;
      default:
        body satisfies never;
    }
  }

  if (now.pending?.question.asker) crew.markAsking(now.pending.question.asker.agent);
  if (crew.atWork) now.doing = "subagents";
  else if (main.acting) now.doing = "step";
  else if (reviewing) now.doing = "review";
  else if (draft) now.doing = "answer";
  dropDraft();
  replay.enclose();
  now.actor = replay.actor;
  now.repeatable = !underWay && !now.ending && rows.some(hasBrowsed);
  return now;
}

function hasBrowsed(row: Row): boolean {
  if (row.kind !== "work") return false;
  return row.items.some(
    (item) => item.kind === "step" && item.outcome === "done" && item.call?.name.startsWith("browser_"),
  );
}

/** A thread keeps its model even when the run that chose it is rewound. */
function latestChoice(log: Entry[]): ModelChoice | undefined {
  const body = log.findLast(({ body }) => body.type === "run_started")?.body;
  return body?.type === "run_started" ? body.choice : undefined;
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

function callsWithCards(entries: Entry[]): Set<string> {
  const ids = new Set<string>();
  for (const { body } of entries) {
    if (body.type === "question_asked" && CARD_ONLY.includes(body.kind)) ids.add(body.call_id);
    if (body.type === "subagent" && body.body.type === "delegated") ids.add(body.body.call_id);
  }
  return ids;
}
