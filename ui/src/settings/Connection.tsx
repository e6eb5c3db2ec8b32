// The choice of service, key and model, shared by the first run and the settings.

import { useState } from "react";
import { Button } from "../controls/Button";
import { ErrorNote } from "../controls/ErrorNote";
import { TextField } from "../controls/fields";
import type { Endpoint, KeySource, Settings, SettingsView } from "../generated/protocol";
import { execute } from "../host/commands";
import { useAttempt } from "../state/useAttempt";
import { ModelPicker } from "./ModelPicker";
import { overriddenBy } from "./overrides";
import { type Service, Services } from "./Services";

export interface Connection extends Endpoint {
  model: string;
}

export function savedConnection({ settings }: SettingsView): Connection {
  return { base_url: settings.model.base_url, key: { type: "current" }, model: settings.model.name };
}

export function withConnection(settings: Settings, { base_url, model }: Connection): Settings {
  return { ...settings, model: { ...settings.model, base_url, name: model } };
}

export function testConnection({ base_url, key, model }: Connection) {
  return execute({ type: "test_connection", endpoint: { base_url, key }, model });
}

interface ConnectionFieldsProps {
  view: SettingsView;
  value: Connection;
  onChange: (change: Partial<Connection>) => void;
}

export function ConnectionFields({ view, value, onChange }: ConnectionFieldsProps) {
  const [chosen, setChosen] = useState(value.base_url !== "");
  const [models, setModels] = useState<string[]>([]);
  const listing = useAttempt();
  const addressOverride = overriddenBy(view, "ERRAND_BASE_URL");
  const modelOverride = overriddenBy(view, "ERRAND_MODEL");

  function listModels({ base_url, key }: Endpoint) {
    if (base_url.trim()) listing.run(execute({ type: "list_models", endpoint: { base_url, key } }), setModels);
  }

  function forgetModels() {
    listing.reset();
    setModels([]);
  }

  function choose(service: Service) {
    const { base_url, key, models } = service;
    const saved = savedConnection(view);
    const model = modelOverride || base_url === saved.base_url ? saved.model : (models[0] ?? "");
    onChange({ base_url, key, model });
    setChosen(true);
    listing.reset();
    setModels(models);
    if (models.length === 0 && !service.needsKey) listModels(service);
  }

  return (
    <>
      {!addressOverride && <Services presets={view.presets} chosen={chosen ? value : undefined} onChoose={choose} />}
      {chosen && (
        <>
          <TextField
            label="Address"
            required
            placeholder="https://example.com/v1"
            hint={addressOverride}
            disabled={Boolean(addressOverride)}
            value={value.base_url}
            onChange={({ target }) => {
              forgetModels();
              // A key from the environment serves its own service only.
              onChange({ base_url: target.value, key: value.key.type === "typed" ? value.key : { type: "current" } });
            }}
          />
          <KeyField
            view={view}
            endpoint={value}
            onChange={(key) => {
              forgetModels();
              onChange({ key });
            }}
          />
          <ModelPicker
            value={value.model}
            models={models}
            busy={listing.busy}
            lockedBy={modelOverride}
            onChange={(model) => onChange({ model })}
            onList={() => listModels(value)}
            onFocus={() => listing.status === "idle" && models.length === 0 && listModels(value)}
          />
          {listing.error && <ErrorNote error={listing.error} />}
        </>
      )}
    </>
  );
}

interface KeyFieldProps {
  view: SettingsView;
  endpoint: Endpoint;
  onChange: (key: KeySource) => void;
}

function KeyField({ view, endpoint: { base_url, key }, onChange }: KeyFieldProps) {
  const override = overriddenBy(view, "ERRAND_API_KEY");
  const saved = key.type === "current" && base_url === view.settings.model.base_url && view.has_key;
  const needsKey = view.presets.some((preset) => preset.base_url === base_url && preset.needs_key);

  function placeholder() {
    if (override) return "Taken from ERRAND_API_KEY";
    if (key.type === "environment") return `Taken from ${key.variable}`;
    if (saved) return "A key is set. Type here to replace it";
    return needsKey ? "Paste your key" : "Only if the service asks for one";
  }

  return (
    <div className="field-with-button">
      <TextField
        label="API key"
        type="password"
        placeholder={placeholder()}
        hint={override ?? "A key that you type is kept in your system keyring, for this address only."}
        disabled={Boolean(override)}
        value={key.type === "typed" ? key.key : ""}
        onChange={({ target }) => onChange(target.value ? { type: "typed", key: target.value } : { type: "current" })}
      />
      {saved && !override && <Button onClick={() => onChange({ type: "none" })}>Remove key</Button>}
    </div>
  );
}
