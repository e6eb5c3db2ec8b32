import { Choices } from "../controls/fields";
import type { SectionProps } from "./section";

export function AppearanceSection({ draft, change }: SectionProps) {
  return (
    <>
      <h3>Appearance</h3>
      <Choices
        label="Theme"
        value={draft.theme}
        onChange={(theme) => change({ theme })}
        options={[
          { value: "system", label: "Match the system" },
          { value: "light", label: "Light" },
          { value: "dark", label: "Dark" },
        ]}
      />
    </>
  );
}
