import { KeyRound, Laptop } from "lucide-react";
import { useCallback, useEffect, useState } from "react";
import { Button } from "../controls/Button";
import { ErrorNote } from "../controls/ErrorNote";
import type { Discovered, Endpoint, Preset } from "../generated/protocol";
import { execute } from "../host/commands";
import { useAttempt } from "../state/useAttempt";
import type { NamedService } from "./serviceNames";
import "./Services.css";

export interface Service extends Endpoint {
  name: string;
  /** Empty if they are not known yet. */
  models: string[];
  /** It is no use asking for its models before the person has given a key. */
  needsKey: boolean;
}

interface ServicesProps {
  presets: Preset[];
  chosen?: NamedService;
  onChoose: (service: Service) => void;
}

/** Offers what is ready to use on this computer, then the presets, then any other address. */
export function Services({ presets, chosen, onChoose }: ServicesProps) {
  const [found, setFound] = useState<Discovered[]>([]);
  const { run, status, error } = useAttempt();
  const discover = useCallback(() => void run(execute({ type: "discover_models" }), setFound), [run]);
  useEffect(discover, [discover]);

  const offered = presets.filter((preset) => !found.some(({ name }) => name === preset.name));
  const isChosen = ({ name, base_url }: NamedService) =>
    name === chosen?.name || (base_url !== "" && base_url === chosen?.base_url);
  const choosePreset = ({ name, base_url, needs_key }: Preset) =>
    onChoose({ name, base_url, key: { type: "current" }, api: null, models: [], needsKey: needs_key });

  function chooseFound({ name, base_url, key_variable: variable, models }: Discovered) {
    const key = variable ? ({ type: "environment", variable } as const) : ({ type: "current" } as const);
    onChoose({ name, base_url, key, api: null, models, needsKey: false });
  }

  return (
    <fieldset className="services">
      <legend>Service</legend>
      {found.length > 0 && (
        <div className="services-found">
          {found.map((service) => (
            <button
              key={service.base_url}
              type="button"
              aria-pressed={isChosen(service)}
              onClick={() => chooseFound(service)}
            >
              {service.key_variable ? <KeyRound /> : <Laptop />}
              <span>
                {service.name}
                <span className="hint">{describe(service)}</span>
              </span>
            </button>
          ))}
        </div>
      )}
      <div className="services-presets">
        {offered.map((preset) => (
          <button key={preset.name} type="button" aria-pressed={isChosen(preset)} onClick={() => choosePreset(preset)}>
            {preset.name}
          </button>
        ))}
        <button
          type="button"
          aria-pressed={Boolean(chosen) && ![...found, ...offered].some(isChosen)}
          onClick={() => choosePreset({ name: "", base_url: "", needs_key: false })}
        >
          Other
        </button>
      </div>
      {error && <ErrorNote error={error} />}
      {found.every((service) => service.key_variable) && (
        <p className="services-none hint">
          {status === "succeeded" ? "No model server is running on this computer." : "Looking on this computer…"}
          <Button tone="quiet" onClick={discover}>
            Look again
          </Button>
        </p>
      )}
    </fieldset>
  );
}

function describe({ key_variable, models }: Discovered): string {
  if (key_variable) return `Key in ${key_variable}`;
  return `Running here, with ${models.length || "no"} ${models.length === 1 ? "model" : "models"}`;
}
