import { CircleCheck } from "lucide-react";
import { Button } from "../controls/Button";
import { ErrorNote } from "../controls/ErrorNote";
import { Choices, NumberField, SwitchField } from "../controls/fields";
import type { ModelSettings, Settings, SettingsView } from "../generated/protocol";
import { useAttempt } from "../state/useAttempt";
import { type Connection, ConnectionFields, testConnection } from "./Connection";
import { ModelBehaviour } from "./ModelBehaviour";
import { overriddenBy } from "./overrides";
import { Prices } from "./Prices";

export interface SectionProps {
  view: SettingsView;
  draft: Settings;
  change: (change: Partial<Settings>) => void;
  connection: Connection;
  changeConnection: (change: Partial<Connection>) => void;
}

export function ModelSection({ view, draft: { model }, change, connection, changeConnection }: SectionProps) {
  const test = useAttempt();
  const set = (part: Partial<ModelSettings>) => change({ model: { ...model, ...part } });
  const contextOverride = overriddenBy(view, "ERRAND_CONTEXT");
  return (
    <>
      <h3>Model</h3>
      <ConnectionFields
        view={view}
        value={connection}
        onChange={(part) => {
          test.reset();
          changeConnection(part);
        }}
      />
      <div className="button-row">
        <Button busy={test.busy} onClick={() => test.run(testConnection(connection))}>
          Test connection
        </Button>
        <p className="success" role="status">
          {test.status === "succeeded" && (
            <>
              <CircleCheck /> The model answered.
            </>
          )}
        </p>
      </div>
      {test.error && <ErrorNote error={test.error} />}
      <div>
        <ModelBehaviour view={view} model={model} onChange={set} />
        <NumberField
          label="Temperature"
          hint="Lower is more predictable."
          min={0}
          max={2}
          step="any"
          value={model.temperature}
          empty={{ means: "Default", onEmpty: () => set({ temperature: null }) }}
          onChange={(temperature) => set({ temperature })}
        />
        <NumberField
          label="Context size"
          hint={contextOverride ?? "How much the model can read at once. Local servers tell it."}
          disabled={Boolean(contextOverride)}
          unit="tokens"
          min={1024}
          max={100_000_000}
          value={model.context_tokens}
          empty={{ means: "Auto", onEmpty: () => set({ context_tokens: null }) }}
          onChange={(context_tokens) => set({ context_tokens })}
        />
        <Prices model={model} onChange={(prices) => set({ prices })} />
        <NumberField
          label="Reply timeout"
          hint="How long the service may stay silent."
          unit="sec"
          min={1}
          max={3600}
          value={model.timeout_seconds}
          onChange={(timeout_seconds) => set({ timeout_seconds })}
        />
        <SwitchField
          label="Vision"
          hint="Lets the model see screenshots. Turn it off for a text-only model."
          checked={model.vision}
          onChange={(vision) => set({ vision })}
        />
      </div>
    </>
  );
}

const GROUP_NAMES: Record<string, string> = {
  files: "Working with files",
  documents: "Making and changing documents",
  shell: "Running commands",
};

export function ToolsSection({ view: { tools }, draft: { disabled_tools }, change }: SectionProps) {
  const groups = [...new Set(tools.map((tool) => tool.group))];

  function setEnabled(name: string, enabled: boolean) {
    const others = disabled_tools.filter((disabled) => disabled !== name);
    change({ disabled_tools: enabled ? others : [...others, name] });
  }

  return (
    <>
      <h3>Tools</h3>
      <p className="hint">A tool that is off is neither offered to the model nor run.</p>
      {groups.map((group) => (
        <section key={group} className="tool-group">
          <h4>{GROUP_NAMES[group] ?? inWords(group)}</h4>
          {tools
            .filter((tool) => tool.group === group)
            .map(({ name, description }) => (
              <SwitchField
                key={name}
                label={inWords(name)}
                hint={description.replaceAll("`", "")}
                checked={!disabled_tools.includes(name)}
                onChange={(enabled) => setEnabled(name, enabled)}
              />
            ))}
        </section>
      ))}
    </>
  );
}

function inWords(identifier: string): string {
  const words = identifier
    .replace(/^browser_/, "")
    .replaceAll("_", " ")
    .replace("pdf", "PDF");
  return words.charAt(0).toUpperCase() + words.slice(1);
}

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
