import { NumberField, SwitchField } from "../controls/fields";
import { MOST_ATTEMPTS } from "../state/modes";
import type { SectionProps } from "./section";

export function RunsSection({ draft, change }: SectionProps) {
  return (
    <>
      <h3>Runs</h3>
      <div>
        <NumberField
          label="Step limit"
          hint="A run pauses after this many model calls, subagents’ included."
          unit="steps"
          min={1}
          max={10_000}
          value={draft.max_steps}
          onChange={(max_steps) => change({ max_steps })}
        />
        <NumberField
          label="Time limit"
          hint="The same, for time at work. Waiting for you does not count."
          unit="minutes"
          min={1}
          max={10_000}
          step="any"
          value={draft.max_minutes}
          onChange={(max_minutes) => change({ max_minutes })}
        />
        <NumberField
          label="Cost limit"
          hint="The same, for money. It needs the model’s price, under Model."
          unit="USD"
          min={0.001}
          max={10_000}
          step="any"
          value={draft.max_cost}
          empty={{ means: "None", onEmpty: () => change({ max_cost: null }) }}
          onChange={(max_cost) => change({ max_cost })}
        />
        <NumberField
          label="Subagents at once"
          hint="Each has a browser of its own. Any more wait for their turn."
          min={1}
          max={8}
          value={draft.max_subagents}
          onChange={(max_subagents) => change({ max_subagents })}
        />
        <SwitchField
          label="Plan first by default"
          hint="Errand writes a plan, and waits for you to approve it."
          checked={draft.plan_first}
          onChange={(plan_first) => change({ plan_first })}
        />
        <SwitchField
          label="Ralph mode by default"
          hint="Each attempt is reviewed, and Errand tries again until one passes."
          checked={draft.ralph}
          onChange={(ralph) => change({ ralph })}
        />
        <NumberField
          label="Attempts in Ralph mode"
          hint="The most that it makes. The limits above are for all of them together."
          min={1}
          max={MOST_ATTEMPTS}
          value={draft.ralph_attempts}
          onChange={(ralph_attempts) => change({ ralph_attempts })}
        />
      </div>
    </>
  );
}
