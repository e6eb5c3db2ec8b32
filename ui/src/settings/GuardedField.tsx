import { Button } from "../controls/Button";
import { TextField } from "../controls/fields";
import type { Guarded } from "../generated/protocol";
import { Item } from "./Group";

export const UNSET: Guarded = { text: "", headers: [], kept: null };

interface GuardedFieldProps {
  label: string;
  hint: string;
  placeholder?: string;
  type?: "password";
  /** Why it cannot be changed. */
  lockedBy?: string;
  /** Says what of it is in the keyring. */
  whenKept: string;
  value: Guarded;
  onChange: (value: Guarded) => void;
}

/** Once saved, its secret parts cannot be read back, so it can only be removed and entered afresh. */
export function GuardedField({ label, hint, lockedBy, whenKept, value, onChange, ...rest }: GuardedFieldProps) {
  if (value.kept && !lockedBy) {
    return (
      <ul className="items">
        <Item name={value.text ? `${label}: ${value.text}` : label} detail={whenKept}>
          <Button tone="quiet" aria-label={`Remove ${label}`} onClick={() => onChange(UNSET)}>
            Remove
          </Button>
        </Item>
      </ul>
    );
  }
  return (
    <TextField
      label={label}
      hint={lockedBy ?? hint}
      disabled={Boolean(lockedBy)}
      value={value.text}
      onChange={({ target }) => onChange({ ...value, text: target.value })}
      {...rest}
    />
  );
}
