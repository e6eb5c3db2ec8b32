import { ChevronDown } from "lucide-react";
import { Popover } from "radix-ui";
import { useId, useState } from "react";
import { Button } from "../controls/Button";
import { SettingRow } from "../controls/fields";
import type { Effort, ModelChoice, ModelSettings, SettingsView, ToolCalls } from "../generated/protocol";
import { ModelMenu } from "./ModelMenu";
import { overriddenBy } from "./overrides";
import { SelectRow } from "./SelectRow";

const EFFORTS: [Effort | null, string][] = [
  [null, "The model's default"],
  ["off", "Off"],
  ["low", "Low"],
  ["medium", "Medium"],
  ["high", "High"],
];
const TOOL_CALLS: [ToolCalls | null, string][] = [
  [null, "Automatic"],
  ["native", "The service's own"],
  ["json", "Written as JSON"],
];
const COMPACT: [boolean | null, string][] = [
  [null, "Automatic"],
  [true, "On"],
  [false, "Off"],
];

interface ModelBehaviourProps {
  view: SettingsView;
  model: ModelSettings;
  onChange: (part: Partial<ModelSettings>) => void;
}

/** How the model thinks and calls tools, and which one the subagents use. */
export function ModelBehaviour({ view, model, onChange }: ModelBehaviourProps) {
  return (
    <>
      <SelectRow
        label="Reasoning effort"
        hint="More is slower and costs more, but solves harder errands."
        lockedBy={overriddenBy(view, "ERRAND_EFFORT")}
        value={model.effort}
        options={EFFORTS}
        onChange={(effort) => onChange({ effort })}
      />
      <SubagentModel view={view} value={model.subagent} onChange={(subagent) => onChange({ subagent })} />
      <SelectRow
        label="Tool calls"
        hint="Automatic uses JSON for a model that cannot call tools."
        lockedBy={overriddenBy(view, "ERRAND_TOOL_CALLS")}
        value={model.tool_calls}
        options={TOOL_CALLS}
        onChange={(tool_calls) => onChange({ tool_calls })}
      />
      <SelectRow
        label="Compact profile"
        hint="A short prompt, few tools and small pages, for a small context."
        value={model.compact}
        options={COMPACT}
        onChange={(compact) => onChange({ compact })}
      />
    </>
  );
}

interface SubagentModelProps {
  view: SettingsView;
  value: ModelChoice | null;
  onChange: (choice: ModelChoice | null) => void;
}

function SubagentModel({ view, value, onChange }: SubagentModelProps) {
  const id = useId();
  const [open, setOpen] = useState(false);

  function choose(choice: ModelChoice | null) {
    setOpen(false);
    onChange(choice);
  }

  return (
    <SettingRow id={id} label="Subagents' model" hint="A cheaper one often does for a part of an errand.">
      <Popover.Root modal open={open} onOpenChange={setOpen}>
        <span className="select-field">
          <Popover.Trigger id={id} className="input truncate" aria-describedby={`${id}-hint`}>
            {value?.name ?? "Same as the thread"}
          </Popover.Trigger>
          <ChevronDown />
        </span>
        <ModelMenu
          view={view}
          label="Model for subagents"
          align="end"
          value={value ?? { base_url: "", name: "" }}
          onChoose={choose}
        >
          <Button tone="quiet" onClick={() => choose(null)}>
            Use the thread's model
          </Button>
        </ModelMenu>
      </Popover.Root>
    </SettingRow>
  );
}
