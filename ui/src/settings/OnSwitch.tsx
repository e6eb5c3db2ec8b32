import { Switch } from "radix-ui";
import "../controls/fields.css";
import "./Group.css";

/** Switches a row of an `items` list on or off. */
export function OnSwitch({ name, on, onChange }: { name: string; on: boolean; onChange: (on: boolean) => void }) {
  return (
    <Switch.Root className="switch" aria-label={`Use ${name}`} checked={on} onCheckedChange={onChange}>
      <Switch.Thumb className="switch-thumb" />
    </Switch.Root>
  );
}
