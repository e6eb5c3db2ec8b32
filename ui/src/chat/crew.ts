import type { EntryBody } from "../generated/protocol";
import type { Job, Row } from "./rows";
import { Trail } from "./trail";

const isUnfinished = ({ state }: Job) => state === "queued" || state === "working";

/** Follows each subagent's latest job, and puts its card among the main agent's `rows`. */
export class Crew {
  private readonly members = new Map<number, { job: Job; trail: Trail; callId: string }>();

  constructor(
    private readonly rows: Row[],
    private readonly hasCard: (callId: string) => boolean,
  ) {}

  get atWork(): boolean {
    return [...this.members.values()].some(({ job }) => isUnfinished(job));
  }

  read(seq: number, agent: number, body: EntryBody) {
    if (body.type === "delegated") {
      const trail = new Trail(this.hasCard);
      const { title, description, call_id } = body;
      const job: Job = { seq, agent, title, description, state: "queued", rows: trail.rows };
      const last = this.rows.at(-1);
      if (last?.kind === "crew" && this.atWork) last.jobs.push(job);
      else this.rows.push({ kind: "crew", seq, jobs: [job] });
      this.members.set(agent, { job, trail, callId: call_id });
      return;
    }
    const member = this.members.get(agent);
    if (!member) return;
    const { job, trail } = member;
    trail.read(seq, body);
    job.latest = trail.latest?.summary;
    if (body.type === "run_started") job.state = "working";
    if (body.type === "run_finished" && body.status !== "waiting") {
      job.state = body.status;
      job.error = body.error ?? undefined;
      const last = job.rows.at(-1);
      if (body.status === "done" && last?.kind === "reply") {
        job.result = last.text;
        job.rows.pop();
      }
    }
  }

  /** A job ends with its `task` call at the latest, even one that never left the queue. */
  endCall(callId: string) {
    for (const member of this.members.values()) {
      if (member.callId === callId && isUnfinished(member.job)) member.job.state = "stopped";
    }
  }

  /** No subagent outlasts the run. */
  endRun() {
    for (const { job, trail } of this.members.values()) {
      trail.cutOff();
      if (isUnfinished(job)) job.state = "stopped";
    }
  }

  markAsking(agent: number) {
    const job = this.members.get(agent)?.job;
    if (job) job.state = "asking";
  }
}
