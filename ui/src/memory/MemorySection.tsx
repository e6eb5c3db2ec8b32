import { SwitchField } from "../controls/fields";
import type { SectionProps } from "../settings/sections";

export function MemorySection({ draft, change }: SectionProps) {
  return (
    <>
      <h3>Memory</h3>
      <SwitchField
        label="Suggest notes after an errand"
        checked={draft.reflect}
        onChange={(reflect) => change({ reflect })}
      />
    </>
  );
}
