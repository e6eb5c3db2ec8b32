import { useState } from "react";
import { Button } from "../../controls/Button";
import { ErrorNote } from "../../controls/ErrorNote";
import { Tag } from "../../controls/Tag";
import type { RoutineInfo, Schedule, ScheduleInfo } from "../../generated/protocol";
import { useAttempt } from "../../state/useAttempt";
import { Part } from "../parts";
import { setSchedule } from "../requests";
import { Sentence } from "../Sentence";
import { momentInWords, valuesInWords, watchInWords } from "../words";
import { ScheduleDialog } from "./ScheduleDialog";

export function SchedulePart({ routine, info }: { routine: RoutineInfo; info?: ScheduleInfo }) {
  const [editing, setEditing] = useState(false);
  const { run, error } = useAttempt();
  const set = (schedule: Schedule | null) => run(setSchedule(routine.name, schedule));
  const schedule = info?.schedule;

  return (
    <Part heading="Schedule" aside={schedule?.paused && <Tag>Paused</Tag>}>
      <p>{info?.in_words ?? "It runs only when you press Run."}</p>
      {schedule?.watch && (
        <p>
          <Sentence text={watchInWords(schedule.watch)} />
        </p>
      )}
      {schedule && <p className="hint">{valuesInWords(schedule.values)}</p>}
      {info?.next_run_at && <p className="hint">Next run {momentInWords(info.next_run_at)}</p>}
      {error && <ErrorNote error={error} />}
      <div className="button-row">
        <Button
          aria-label={schedule && "Change the schedule"}
          disabled={routine.fault !== null}
          onClick={() => setEditing(true)}
        >
          {schedule ? "Change" : "Set a schedule"}
        </Button>
        {schedule && (
          <>
            <Button tone="quiet" onClick={() => set({ ...schedule, paused: !schedule.paused })}>
              {schedule.paused ? "Resume" : "Pause"}
            </Button>
            <Button tone="quiet" aria-label="Remove the schedule" onClick={() => set(null)}>
              Remove
            </Button>
          </>
        )}
      </div>
      {editing && <ScheduleDialog routine={routine} schedule={schedule} onClose={() => setEditing(false)} />}
    </Part>
  );
}
