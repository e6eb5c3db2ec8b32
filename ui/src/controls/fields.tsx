import { RadioGroup, Switch } from "radix-ui";
import { type ComponentProps, type ReactNode, useId } from "react";
import "./fields.css";

interface Labelled {
  label: string;
  hint?: ReactNode;
}

export function TextField({ label, hint, ...rest }: Labelled & ComponentProps<"input">) {
  const id = useId();
  return (
    <div className="field">
      <label htmlFor={id}>{label}</label>
      <input
        id={id}
        className="input"
        aria-describedby={`${id}-hint`}
        spellCheck={false}
        autoComplete="off"
        {...rest}
      />
      <Hint id={id}>{hint}</Hint>
    </div>
  );
}

interface LinesFieldProps extends Labelled {
  lines: string[];
  rows: number;
  placeholder: string;
  onChange: (lines: string[]) => void;
}

/** A list written one item a line. Blank lines are reported too, as they are part of typing. */
export function LinesField({ label, hint, lines, onChange, ...rest }: LinesFieldProps) {
  const id = useId();
  return (
    <div className="field">
      <label htmlFor={id}>{label}</label>
      <textarea
        id={id}
        className="input"
        aria-describedby={`${id}-hint`}
        spellCheck={false}
        value={lines.join("\n")}
        onChange={({ target }) => onChange(target.value.split("\n"))}
        {...rest}
      />
      <Hint id={id}>{hint}</Hint>
    </div>
  );
}

interface NumberFieldProps extends Labelled {
  id?: string;
  value: number | null;
  min: number;
  max: number;
  step?: number | "any";
  unit?: string;
  disabled?: boolean;
  /** Lets the field be empty, and says what that means. */
  empty?: { means: string; onEmpty: () => void };
  onChange: (value: number) => void;
}

/** The form checks the range, so half-typed numbers are left alone. */
export function NumberField({ id: given, label, hint, value, unit, empty, onChange, ...rest }: NumberFieldProps) {
  const generated = useId();
  const id = given ?? generated;
  return (
    <SettingRow id={id} label={label} hint={hint}>
      <span className="number-field" data-unit={unit}>
        <input
          id={id}
          className="input"
          type="number"
          aria-describedby={`${id}-hint`}
          defaultValue={value ?? ""}
          required={!empty}
          placeholder={empty?.means}
          onChange={({ target }) => (target.value === "" ? empty?.onEmpty() : onChange(target.valueAsNumber))}
          {...rest}
        />
      </span>
    </SettingRow>
  );
}

interface SwitchFieldProps extends Labelled {
  checked: boolean;
  onChange: (checked: boolean) => void;
}

export function SwitchField({ label, hint, checked, onChange }: SwitchFieldProps) {
  const id = useId();
  return (
    <SettingRow id={id} label={label} hint={hint}>
      <Switch.Root
        id={id}
        className="switch"
        aria-describedby={`${id}-hint`}
        checked={checked}
        onCheckedChange={onChange}
      >
        <Switch.Thumb className="switch-thumb" />
      </Switch.Root>
    </SettingRow>
  );
}

export function CheckField({ label, checked, onChange }: Omit<SwitchFieldProps, "hint">) {
  const id = useId();
  return (
    <div className="check-field">
      <input id={id} type="checkbox" checked={checked} onChange={({ target }) => onChange(target.checked)} />
      <label htmlFor={id}>{label}</label>
    </div>
  );
}

interface ChoicesProps<T> {
  label: string;
  value: T;
  options: (Labelled & { value: T })[];
  onChange: (value: T) => void;
}

export function Choices<T extends string>({ label, value, options, onChange }: ChoicesProps<T>) {
  return (
    <RadioGroup.Root className="choices" aria-label={label} value={value} onValueChange={(next) => onChange(next as T)}>
      {options.map((option) => (
        <RadioGroup.Item key={option.value} className="choice" value={option.value}>
          <span className="choice-label">{option.label}</span>
          {option.hint && <span className="hint">{option.hint}</span>}
        </RadioGroup.Item>
      ))}
    </RadioGroup.Root>
  );
}

export function SettingRow({ id, label, hint, children }: Labelled & { id: string; children: ReactNode }) {
  return (
    <div className="setting-row">
      <div>
        <label htmlFor={id}>{label}</label>
        <Hint id={id}>{hint}</Hint>
      </div>
      {children}
    </div>
  );
}

function Hint({ id, children }: { id: string; children: ReactNode }) {
  return (
    <p id={`${id}-hint`} className="hint">
      {children}
    </p>
  );
}
