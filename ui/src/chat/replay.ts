import type { EntryBody } from "../generated/protocol";
import type { EndingRow, HandOverRow, Row } from "./rows";

/** What `run_started` gives as the model of a routine's run. */
export const ROUTINE_MODEL = "Routine";

/** Follows a routine's run, and tells its own `rows` from those of a model that it handed a step to. */
export class Replay {
  /** Who acts in the routine's run that is under way. */
  actor?: "routine" | "model";
  /** Of the routine's latest run. */
  routine: EndingRow["routine"];
  private handOver?: HandOverRow;

  constructor(private readonly rows: Row[]) {}

  read(seq: number, body: EntryBody) {
    switch (body.type) {
      case "routine_started":
        this.rows.push({ kind: "routine", seq, launch: body.launch, task: body.task });
        this.routine = { name: body.launch.name, deeds: 0 };
        this.actor = "routine";
        break;
      case "run_started":
        if (body.model !== ROUTINE_MODEL) this.routine = this.actor = undefined;
        else if (this.routine) this.actor ??= "routine";
        break;
      case "step_handed_over": {
        const { number, sentence, cause } = body;
        this.handOver = { kind: "hand_over", seq, number, sentence, cause, state: "working", rows: [] };
        this.rows.push(this.handOver);
        this.actor = "model";
        break;
      }
      case "step_returned":
        this.takeBack(body.done ? "done" : "failed");
        break;
      case "routine_finished":
        this.takeBack("failed");
        if (this.routine) this.routine.deeds = body.deeds;
        if (body.answer.trim()) this.rows.push({ kind: "reply", seq, text: body.answer, final: true, byRoutine: true });
        break;
      case "run_finished":
        if (body.status === "waiting") break;
        this.takeBack("failed");
        this.actor = undefined;
        break;
    }
  }

  /** Moves the rows that follow the open hand-over into it. What the model says there is never the answer. */
  enclose() {
    if (!this.handOver) return;
    this.handOver.rows.push(...this.rows.splice(this.rows.lastIndexOf(this.handOver) + 1));
    for (const row of this.handOver.rows) if (row.kind === "reply") row.final = false;
  }

  private takeBack(state: HandOverRow["state"]) {
    if (!this.handOver) return;
    this.enclose();
    this.handOver.state = state;
    this.handOver = undefined;
    this.actor = "routine";
  }
}
