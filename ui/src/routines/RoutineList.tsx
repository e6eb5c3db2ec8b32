import { CalendarClock, Route, Upload } from "lucide-react";
import { useState } from "react";
import { Button } from "../controls/Button";
import { FormDialog } from "../controls/FormDialog";
import { Tag } from "../controls/Tag";
import { Placeholder } from "../files/Placeholder";
import type { RoutineInfo, ScheduleInfo } from "../generated/protocol";
import { chooseFile } from "../host/files";
import { notify, openRoutines } from "../state/actions";
import { useAttempt } from "../state/useAttempt";
import { NameField, useNamesake } from "./NameField";
import { Page, Unread } from "./parts";
import { RunButton } from "./RunButton";
import { askRoutines, useRoutines, useSchedules } from "./requests";
import { SampleOffer } from "./SampleOffer";
import { RunState } from "./State";
import { momentInWords, nameOfFile } from "./words";
import "./RoutineList.css";

export function RoutineList() {
  const { value: routines, error } = useRoutines();
  const schedules = useSchedules().value;
  const [importing, setImporting] = useState<string | null>(null);
  const actions = (
    <Button icon={Upload} onClick={() => chooseFile("routine").then(setImporting, notify)}>
      Import
    </Button>
  );

  return (
    <Page title="Routines" actions={actions}>
      {!routines && <Unread error={error} />}
      {routines?.length === 0 && (
        <div className="no-routines">
          <Placeholder icon={Route} heading="Do it once, then let it repeat">
            <p>
              When an errand is done, press <strong>Save as routine</strong> under its answer. It then reruns in seconds
              with no model: at a press, on a schedule, or for each row of a spreadsheet.
            </p>
          </Placeholder>
          <SampleOffer lead="See one now." />
        </div>
      )}
      {routines && routines.length > 0 && (
        <div className="routines-body">
          <ul className="routine-list" aria-label="Routines">
            {routines.map((routine) => (
              <Listed
                key={routine.name}
                routine={routine}
                schedule={schedules?.find(({ name }) => name === routine.name)}
              />
            ))}
          </ul>
        </div>
      )}
      {importing !== null && <ImportDialog path={importing} onClose={() => setImporting(null)} />}
    </Page>
  );
}

function Listed({ routine, schedule }: { routine: RoutineInfo; schedule?: ScheduleInfo }) {
  const { name, outline, fault, repair, last_run } = routine;
  return (
    <li>
      <button type="button" className="routine-open" onClick={() => openRoutines({ routine: name })}>
        <span className="routine-name">
          <bdi className="truncate">{name}</bdi>
          {fault && <Tag tone="danger">Its file has a fault</Tag>}
          {repair && <Tag tone="accent">A repair waits for you</Tag>}
          {outline.steps.some(({ kind }) => kind === "model") && <Tag>Needs a model</Tag>}
        </span>
        <bdi className="routine-task truncate">{fault ? fault.cause : outline.task}</bdi>
        <span className="routine-facts hint">
          {last_run ? (
            <span>
              <RunState run={last_run} /> {momentInWords(last_run.started_at)}
            </span>
          ) : (
            <span>Not run yet</span>
          )}
          {schedule && (
            <span>
              <CalendarClock />
              {schedule.next_run_at === null ? "Schedule paused" : `Next run ${momentInWords(schedule.next_run_at)}`}
            </span>
          )}
        </span>
      </button>
      <RunButton routine={routine} />
    </li>
  );
}

function ImportDialog({ path, onClose }: { path: string; onClose: () => void }) {
  const [name, setName] = useState(() => nameOfFile(path));
  const namesake = useNamesake(name);
  const importing = useAttempt();

  function submit() {
    const routine = namesake ?? name.trim();
    const asked = askRoutines({ type: "import", path, name: routine, replace: namesake !== undefined });
    importing.run(asked, () => openRoutines({ routine }));
  }

  return (
    <FormDialog
      heading="Import a routine"
      lead="It comes with no sites, logins or approvals, so its first run asks for them. Read its steps before you run it."
      action={namesake ? "Replace the routine" : "Import routine"}
      tone={namesake ? "danger" : "primary"}
      attempt={importing}
      onSubmit={submit}
      onClose={onClose}
    >
      <NameField name={name} taken={namesake !== undefined && !importing.busy} onChange={setName} />
    </FormDialog>
  );
}
