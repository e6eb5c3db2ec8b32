import { ToggleGroup } from "radix-ui";
import { useId, useState } from "react";
import { FormDialog } from "../../controls/FormDialog";
import { NumberField, SettingRow } from "../../controls/fields";
import type { RoutineInfo, Schedule } from "../../generated/protocol";
import { SelectRow } from "../../settings/SelectRow";
import { StartAtLogin } from "../../shell/StartAtLogin";
import { useAttempt } from "../../state/useAttempt";
import { setSchedule } from "../requests";
import { ValueFields } from "../ValueFields";
import { labelOf } from "../words";
import { formOf, type ScheduleForm, scheduleOf } from "./form";
import "./ScheduleDialog.css";

const EVERY: [ScheduleForm["every"], string][] = [
  ["hourly", "Every hour"],
  ["daily", "Every day"],
  ["weekly", "Every week"],
  ["monthly", "Every month"],
  ["cron", "By a cron expression"],
];
const WHEN: [ScheduleForm["when"], string][] = [
  ["changes", "Changes"],
  ["below", "Goes below"],
  ["above", "Goes above"],
  ["contains", "Contains"],
];
const DAYS = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"];

interface ScheduleDialogProps {
  routine: RoutineInfo;
  schedule?: Schedule;
  onClose: () => void;
}

export function ScheduleDialog({ routine: { name, outline }, schedule, onClose }: ScheduleDialogProps) {
  const [form, setForm] = useState(() => formOf(schedule));
  const saving = useAttempt();
  const change = (part: Partial<ScheduleForm>) => setForm({ ...form, ...part });

  function save() {
    // The file may have lost a parameter since, which the form could then neither show nor clear.
    const kept = Object.entries(form.values).filter(([given]) => outline.parameters.some(({ name }) => name === given));
    saving.run(setSchedule(name, scheduleOf({ ...form, values: Object.fromEntries(kept) })), onClose);
  }

  return (
    <FormDialog
      heading={`Schedule “${name}”`}
      lead="Schedules run while Errand is open or in the tray. A run that was missed happens once, when Errand is back."
      className="schedule-dialog"
      action="Save schedule"
      attempt={saving}
      onSubmit={save}
      onClose={onClose}
    >
      <div>
        <TimingFields form={form} change={change} />
        <WatchFields form={form} change={change} values={outline.values} />
        <StartAtLogin />
      </div>
      <ValueFields parameters={outline.parameters} values={form.values} onChange={(values) => change({ values })} />
      {outline.steps.some(({ consequence, allowed }) => consequence && !allowed) && (
        <p className="no-items">
          This routine has a step that asks first, so each run will wait and notify you. Approvals, on its page, can let
          it run unasked.
        </p>
      )}
    </FormDialog>
  );
}

interface FieldsProps {
  form: ScheduleForm;
  change: (part: Partial<ScheduleForm>) => void;
}

function TimingFields({ form: { every, minute, time, days, day, expression, time_zone }, change }: FieldsProps) {
  const zones = new Set([...Intl.supportedValuesOf("timeZone"), "UTC", time_zone ?? "UTC"]);
  return (
    <>
      <SelectRow label="How often" hint="" value={every} options={EVERY} onChange={(every) => change({ every })} />
      {every === "hourly" && (
        <NumberField
          label="Minutes past the hour"
          value={minute}
          min={0}
          max={59}
          onChange={(minute) => change({ minute })}
        />
      )}
      {every === "weekly" && (
        <SettingRow id="schedule-days" label="Days">
          <ToggleGroup.Root
            id="schedule-days"
            type="multiple"
            className="weekdays"
            aria-label="Days"
            value={days.map(String)}
            onValueChange={(chosen) => change({ days: chosen.map(Number) })}
          >
            {DAYS.map((name, index) => (
              <ToggleGroup.Item key={name} value={String(index + 1)} title={name}>
                {name.slice(0, 3)}
              </ToggleGroup.Item>
            ))}
          </ToggleGroup.Root>
        </SettingRow>
      )}
      {every === "monthly" && (
        <NumberField
          label="Day of the month"
          hint="A month that is too short takes its last day."
          value={day}
          min={1}
          max={31}
          onChange={(day) => change({ day })}
        />
      )}
      {every === "cron" && (
        <TextRow
          label="Cron expression"
          hint="Minute, hour, day, month and weekday."
          value={expression}
          onChange={(expression) => change({ expression })}
        />
      )}
      {every !== "hourly" && every !== "cron" && (
        <TextRow label="Time" hint="Such as 09:00 or 5:30 pm." value={time} onChange={(time) => change({ time })} />
      )}
      <SelectRow<string | null>
        label="Time zone"
        hint=""
        value={time_zone}
        options={[[null, "This computer’s"], ...[...zones].map((zone): [string, string] => [zone, zone])]}
        onChange={(time_zone) => change({ time_zone })}
      />
    </>
  );
}

function WatchFields({ form: { watched, when, number, text }, change, values }: FieldsProps & { values: string[] }) {
  const names = [...new Set([...values, watched])].filter(Boolean);
  return (
    <>
      <SelectRow
        label="Watch"
        hint="Errand notifies you about a value that the routine reads."
        lockedBy={names.length === 0 ? "This routine reads no value from a page." : undefined}
        value={watched}
        options={[["", "Nothing"], ...names.map((name): [string, string] => [name, labelOf(name)])]}
        onChange={(watched) => change({ watched })}
      />
      {watched && (
        <SelectRow
          label="Notify me when it"
          hint=""
          value={when}
          options={WHEN}
          onChange={(when) => change({ when })}
        />
      )}
      {watched && (when === "below" || when === "above") && (
        <NumberField
          label="This number"
          value={number}
          min={-1e15}
          max={1e15}
          step="any"
          onChange={(number) => change({ number })}
        />
      )}
      {watched && when === "contains" && (
        <TextRow label="This text" value={text} onChange={(text) => change({ text })} />
      )}
    </>
  );
}

interface TextRowProps {
  label: string;
  hint?: string;
  value: string;
  onChange: (value: string) => void;
}

function TextRow({ label, hint, value, onChange }: TextRowProps) {
  const id = useId();
  return (
    <SettingRow id={id} label={label} hint={hint}>
      <input
        id={id}
        className="input"
        aria-describedby={`${id}-hint`}
        required
        maxLength={200}
        spellCheck={false}
        autoComplete="off"
        value={value}
        onChange={({ target }) => onChange(target.value)}
      />
    </SettingRow>
  );
}
