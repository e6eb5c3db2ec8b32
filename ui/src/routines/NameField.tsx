import { TextField } from "../controls/fields";
import { useRoutines } from "./requests";
import { MOST_NAME, sameName } from "./words";

/** The routine that already has this name, which saving would replace. */
export function useNamesake(name: string): string | undefined {
  return useRoutines().value?.find((routine) => sameName(routine.name, name))?.name;
}

interface NameFieldProps {
  name: string;
  taken: boolean;
  onChange: (name: string) => void;
}

export function NameField({ name, taken, onChange }: NameFieldProps) {
  return (
    <TextField
      label="Name"
      hint={taken ? "A routine has this name already. Choose another, or replace that one." : undefined}
      required
      maxLength={MOST_NAME}
      value={name}
      onChange={({ target }) => onChange(target.value)}
    />
  );
}
