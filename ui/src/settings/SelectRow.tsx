import { ChevronDown } from "lucide-react";
import { useId } from "react";
import { SettingRow } from "../controls/fields";
import "./SelectRow.css";

interface SelectRowProps<T> {
  label: string;
  hint: string;
  /** Why it cannot be changed. */
  lockedBy?: string;
  value: T;
  /** Each value with its name. */
  options: [T, string][];
  onChange: (value: T) => void;
}

export function SelectRow<T>({ label, hint, lockedBy, value, options, onChange }: SelectRowProps<T>) {
  const id = useId();
  return (
    <SettingRow id={id} label={label} hint={lockedBy ?? hint}>
      <span className="select-field">
        <select
          id={id}
          className="input"
          aria-describedby={`${id}-hint`}
          disabled={Boolean(lockedBy)}
          value={String(value)}
          onChange={({ target }) => {
            const option = options[target.selectedIndex];
            if (option) onChange(option[0]);
          }}
        >
          {options.map(([option, name]) => (
            <option key={name} value={String(option)}>
              {name}
            </option>
          ))}
        </select>
        <ChevronDown />
      </span>
    </SettingRow>
  );
}
