import type { EntryBody, ToolCall } from "../generated/protocol";
import type { Row, Step, WorkRow } from "./rows";

/** The rows of one agent's own work, be it the main agent or a subagent. */
export class Trail {
  readonly rows: Row[] = [];
  /** The step under way. */
  acting?: Step;
  latest?: Step;
  private readonly calls = new Map<string, ToolCall>();
  private readonly steps = new Map<string, Step>();

  /** `hasCard` tells whether a card stands for a call, in which case its step would only repeat it. */
  constructor(private readonly hasCard: (callId: string) => boolean) {}

  read(seq: number, body: EntryBody) {
    switch (body.type) {
      case "model_replied":
        for (const call of body.calls) this.calls.set(call.id, call);
        if (body.reasoning.trim()) this.addWork({ kind: "thought", seq, text: body.reasoning });
        if (body.text.trim()) this.rows.push({ kind: "reply", seq, text: body.text, final: body.calls.length === 0 });
        break;
      case "action_started":
        this.acting = this.addStep(seq, body.call_id, body.summary);
        break;
      case "action_finished": {
        const { call_id, summary, outcome, text, advice, image } = body;
        if (this.calls.get(call_id)?.name === "write_todos" && outcome !== "failed") break;
        const step = this.steps.get(call_id) ?? this.addStep(seq, call_id, summary);
        Object.assign(step, { summary, outcome, result: text, advice, image: image ?? step.image });
        if (this.acting === step) this.acting = undefined;
        break;
      }
      case "screenshot_taken": {
        const step = this.steps.get(body.call_id);
        if (step) step.image ??= body.image;
        break;
      }
      case "compacted":
        // The review above it says all that the next attempt is told.
        if (body.cause !== "next_attempt")
          this.addWork({ kind: "note", seq, topic: "compacted", detail: body.summary });
        break;
      case "reopened":
        this.addWork({ kind: "note", seq, topic: "reopened", detail: body.view });
        break;
      case "handed_back":
        this.rows.push({ kind: "handed_back", seq });
        break;
      case "run_finished":
        if (body.status !== "waiting") this.cutOff();
        break;
    }
  }

  cutOff() {
    if (this.acting) this.acting.outcome = "unknown";
    this.acting = undefined;
  }

  addWork(item: WorkRow["items"][number]) {
    const last = this.rows.at(-1);
    if (last?.kind === "work") last.items.push(item);
    else this.rows.push({ kind: "work", seq: item.seq, items: [item] });
  }

  private addStep(seq: number, callId: string, summary: string): Step {
    const step: Step = { kind: "step", seq, call: this.calls.get(callId), summary, outcome: "running" };
    this.steps.set(callId, step);
    if (!this.hasCard(callId)) {
      this.latest = step;
      this.addWork(step);
    }
    return step;
  }
}
