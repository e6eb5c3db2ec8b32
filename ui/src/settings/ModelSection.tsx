import { CircleCheck } from "lucide-react";
import { Button } from "../controls/Button";
import { ErrorNote } from "../controls/ErrorNote";
import { NumberField, SwitchField } from "../controls/fields";
import type { ModelSettings } from "../generated/protocol";
import { useAttempt } from "../state/useAttempt";
import { ConnectionFields, testConnection } from "./Connection";
import { ModelBehaviour } from "./ModelBehaviour";
import { overriddenBy } from "./overrides";
import { Prices } from "./Prices";
import type { SectionProps } from "./section";

export function ModelSection({ view, draft: { model }, change, connection, changeConnection }: SectionProps) {
  const test = useAttempt();
  const set = (part: Partial<ModelSettings>) => change({ model: { ...model, ...part } });
  const contextOverride = overriddenBy(view, "ERRAND_CONTEXT");
  return (
    <>
      <h3>Model</h3>
      <ConnectionFields
        testFailed={Boolean(test.error)}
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
