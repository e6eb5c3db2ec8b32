// One routine: what it does, when it runs, and how its runs went.

import { Download, Ellipsis, FilePen, Route, Trash2 } from "lucide-react";
import { DropdownMenu } from "radix-ui";
import { useRef, useState } from "react";
import { flushSync } from "react-dom";
import { Button } from "../controls/Button";
import { ConfirmDialog } from "../controls/ConfirmDialog";
import { ErrorNote } from "../controls/ErrorNote";
import { Placeholder } from "../files/Placeholder";
import type { RoutineInfo } from "../generated/protocol";
import { exportRoutine } from "../host/files";
import { notify, openRoutines } from "../state/actions";
import { Approvals } from "./Approvals";
import { Batches } from "./batches/Batches";
import { EditDialog } from "./EditDialog";
import { Folder } from "./Folder";
import { History } from "./history/History";
import { Page, Part, Unread } from "./parts";
import { PendingRepair } from "./Repair";
import { RunButton } from "./RunButton";
import { askRoutines, useRoutines, useSchedules } from "./requests";
import { Steps } from "./Steps";
import { SchedulePart } from "./schedules/SchedulePart";
import { Defaults } from "./ValueFields";
import { sameName } from "./words";
import "./RoutinePage.css";

export function RoutinePage({ name }: { name: string }) {
  const { value: routines, error } = useRoutines();
  const routine = routines?.find((routine) => sameName(routine.name, name));
  const [dialog, setDialog] = useState<"edit" | "remove">();
  const menuButton = useRef<HTMLButtonElement>(null);

  // A dialog gives the focus back to where it was, which may be a menu that has gone.
  function closeDialog() {
    flushSync(() => setDialog(undefined));
    menuButton.current?.focus();
  }

  const actions = routine && (
    <>
      <RunButton routine={routine} dry />
      <RunButton routine={routine} tone="primary" />
      <DropdownMenu.Root modal={false}>
        <DropdownMenu.Trigger ref={menuButton} className="icon-button" aria-label="More">
          <Ellipsis />
        </DropdownMenu.Trigger>
        <DropdownMenu.Portal>
          <DropdownMenu.Content className="menu floating" align="end" sideOffset={6}>
            <DropdownMenu.Item className="menu-item" onSelect={() => setDialog("edit")}>
              <FilePen /> Edit the file
            </DropdownMenu.Item>
            <DropdownMenu.Item className="menu-item" onSelect={() => exportRoutine(routine.name).catch(notify)}>
              <Download /> Export
            </DropdownMenu.Item>
            <DropdownMenu.Item className="menu-item" onSelect={() => setDialog("remove")}>
              <Trash2 /> Remove
            </DropdownMenu.Item>
          </DropdownMenu.Content>
        </DropdownMenu.Portal>
      </DropdownMenu.Root>
    </>
  );

  return (
    <Page title={name} above={[["Routines", {}]]} actions={actions}>
      {!routines && <Unread error={error} />}
      {routines && !routine && (
        <Placeholder icon={Route} heading="This routine is gone">
          <p>It was removed, or its file was renamed.</p>
          <Button onClick={() => openRoutines()}>See all routines</Button>
        </Placeholder>
      )}
      {routine && <Body routine={routine} onEdit={() => setDialog("edit")} />}
      {routine && dialog === "edit" && <EditDialog routine={routine} onClose={closeDialog} />}
      {routine && dialog === "remove" && (
        <ConfirmDialog
          question="Remove this routine?"
          action="Remove"
          onConfirm={() => askRoutines({ type: "remove", name: routine.name }).then(() => openRoutines())}
          onClose={closeDialog}
        >
          “<bdi>{name}</bdi>” goes, with its schedule, approvals and history. The files in its folder stay.
        </ConfirmDialog>
      )}
    </Page>
  );
}

function Body({ routine, onEdit }: { routine: RoutineInfo; onEdit: () => void }) {
  const { name, outline, fault, repair } = routine;
  const schedules = useSchedules();
  const schedule = schedules.value?.find((schedule) => schedule.name === name);

  return (
    <div className="routines-body">
      {outline.task && (
        <p className="routine-purpose" dir="auto">
          {outline.task}
        </p>
      )}
      {fault && (
        <ErrorNote error={fault}>
          <Button icon={FilePen} onClick={onEdit}>
            Edit the file
          </Button>
        </ErrorNote>
      )}
      <PendingRepair name={name} repair={repair} linked />
      <div className="routine-layout">
        <div className="routine-main">
          {!fault && (
            <Part heading="Steps" aside={<p className="hint truncate">{outline.sites.join(", ")}</p>}>
              <Steps steps={outline.steps} />
            </Part>
          )}
          {outline.parameters.length > 0 && (
            <Part heading="Parameters">
              <Defaults parameters={outline.parameters} />
            </Part>
          )}
          <History routine={routine} schedule={schedule?.schedule} />
        </div>
        <div className="routine-cards">
          {schedules.error && <ErrorNote error={schedules.error} />}
          {schedules.value && (schedule || !fault) && <SchedulePart routine={routine} info={schedule} />}
          <Approvals routine={routine} />
          {!fault && <Batches routine={routine} />}
          <Folder routine={routine} />
        </div>
      </div>
    </div>
  );
}
