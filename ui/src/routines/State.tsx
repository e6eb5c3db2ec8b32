import {
  CircleAlert,
  CircleCheck,
  CircleDashed,
  CircleHelp,
  CirclePause,
  CircleStop,
  MessageCircleQuestion,
  SkipForward,
} from "lucide-react";
import type { ComponentType } from "react";
import { Spinner } from "../controls/Spinner";
import type { RoutineRun, RowState, RunStatus } from "../generated/protocol";
import { useMirror } from "../state/stores";
import "./State.css";

export const STATES: Record<RowState | RunStatus, { name: string; Icon: ComponentType }> = {
  waiting: { name: "Waiting", Icon: CircleDashed },
  running: { name: "Running", Icon: Spinner },
  needs_person: { name: "Needs you", Icon: MessageCircleQuestion },
  done: { name: "Done", Icon: CircleCheck },
  failed: { name: "Failed", Icon: CircleAlert },
  skipped: { name: "Skipped", Icon: SkipForward },
  unknown: { name: "Unknown", Icon: CircleHelp },
  stopped: { name: "Stopped", Icon: CircleStop },
  limited: { name: "At a limit", Icon: CirclePause },
};

/** How a run, or a row of a batch, stands. */
export function State({ state }: { state: keyof typeof STATES }) {
  const { name, Icon } = STATES[state];
  return (
    <span className="run-state" data-state={state}>
      <Icon /> {name}
    </span>
  );
}

/** Only its thread knows whether an unfinished run is at work, asks something, or has gone with the thread. */
export function RunState({ run: { status, thread } }: { run: RoutineRun }) {
  const activity = useMirror((mirror) => mirror.threads[thread]?.activity);
  if (status !== null && status !== "waiting") return <State state={status} />;
  if (activity === undefined) return <State state="stopped" />;
  return <State state={activity === "waiting" ? "needs_person" : "running"} />;
}
