// What the chat is made of.

import type {
  Answer,
  CheckedAnswer,
  ErrandError,
  FileInfo,
  Finding,
  Launch,
  Outcome,
  Question,
  Review,
  RunStatus,
  Todo,
  ToolCall,
} from "../generated/protocol";

export type Row =
  | TaskRow
  | ReplyRow
  | WorkRow
  | FileRow
  | QuestionRow
  | HandBackRow
  | CrewRow
  | AttemptRow
  | ReviewRow
  | EndingRow
  | RoutineRow
  | HandOverRow;

interface TaskRow {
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
  /** In Ralph mode or research, why the answer does not stand. */
  doubt?: "unreviewed" | "rejected" | "draft";
  /** How many findings there were for it to cite. */
  citable?: number;
  checked?: CheckedAnswer;
  /** A routine's report, which no model wrote. */
  byRoutine?: boolean;
}

export interface RecordedFinding extends Finding {
  recordedAt: number;
}

/** Thoughts, steps and notes with nothing else between them. */
export interface WorkRow {
  kind: "work";
  seq: number;
  items: (Thought | Step | Note)[];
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
  /** What Errand added to the result for the model. */
  advice?: string[];
  image?: string;
}

/** Something that happened between steps. */
export interface Note {
  kind: "note";
  seq: number;
  topic: "compacted" | "reopened" | "plan_edited" | "plan_completed" | "matching" | "went_back";
  /** Ends the note's line. */
  subject?: string;
  detail: string | Todo[];
}

interface FileRow {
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
  /** For a question about the plan, the plan as it stood when it was answered. */
  plan?: Todo[];
}

interface HandBackRow {
  kind: "handed_back";
  seq: number;
}

/** Subagents that were given their tasks together. */
interface CrewRow {
  kind: "crew";
  seq: number;
  jobs: Job[];
}

/** One task of a subagent's. A subagent that is carried on has several. */
export interface Job {
  seq: number;
  agent: number;
  title: string;
  description: string;
  state: "queued" | "working" | "asking" | Exclude<RunStatus, "waiting">;
  /** Its thoughts, steps and remarks. */
  rows: Row[];
  /** The summary of its latest step. */
  latest?: string;
  result?: string;
  error?: ErrandError;
}

interface AttemptRow {
  kind: "attempt";
  seq: number;
  attempt: number;
  of: number;
}

interface ReviewRow {
  kind: "review";
  seq: number;
  review: Review;
}

/** A run that ended without an answer. */
export interface EndingRow {
  kind: "ending";
  seq: number;
  status: Exclude<RunStatus, "done" | "waiting">;
  error: ErrandError | null;
  /** The run was a routine's, which can only start afresh, and not once it has done something consequential. */
  routine?: { name: string; deeds: number };
}

/** A routine's start, in place of a task. */
export interface RoutineRow {
  kind: "routine";
  seq: number;
  launch: Launch;
  task: string;
}

/** One step of a routine that a model took on. */
export interface HandOverRow {
  kind: "hand_over";
  seq: number;
  number: string;
  sentence: string;
  /** Why the step failed, if this is a repair. */
  cause: string | null;
  state: "working" | "done" | "failed";
  /** What the model did. */
  rows: Row[];
}
