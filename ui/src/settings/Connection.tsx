// The choice of service, key and model, shared by the first run and the settings.

import { useState } from "react";
import { Button } from "../controls/Button";
import { ErrorNote } from "../controls/ErrorNote";
import { TextField } from "../controls/fields";
import type { Api, Endpoint, KeySource, Settings, SettingsView } from "../generated/protocol";
import { execute } from "../host/commands";
import { useAttempt } from "../state/useAttempt";
import { ModelPicker } from "./ModelPicker";
import { overriddenBy } from "./overrides";
import { SelectRow } from "./SelectRow";
import { type Service, Services } from "./Services";
import { AZURE, presetAt } from "./serviceNames";

export interface Connection extends Endpoint {
  model: string;
}

export function savedConnection({ settings }: SettingsView): Connection {
  const { base_url, api, name } = settings.model;
  return { base_url, key: { type: "current" }, api, model: name };
}

export function withConnection(settings: Settings, { base_url, api, model }: Connection): Settings {
  return { ...settings, model: { ...settings.model, base_url, api, name: model } };
}

export function testConnection({ base_url, key, api, model }: Connection) {
  return execute({ type: "test_connection", endpoint: { base_url, key, api }, model });
}

const APIS: [Api | null, string][] = [
  [null, "Automatic"],
  ["chat", "Chat Completions"],
  ["responses", "Responses"],
  ["anthropic", "Anthropic Messages"],
  ["ollama", "Ollama"],
];

interface ConnectionFieldsProps {
  view: SettingsView;
  value: Connection;
  /** The form shows a failed test, whose cause a failed listing would only repeat. */
  testFailed: boolean;
  onChange: (change: Partial<Connection>) => void;
}

export function ConnectionFields({ view, value, testFailed, onChange }: ConnectionFieldsProps) {
  const [chosen, setChosen] = useState(value.base_url !== "");
  const [models, setModels] = useState<string[]>([]);
  const [picked, setPicked] = useState("");
  const listing = useAttempt();
  const preset = presetAt(view.presets, value.base_url);
  // Azure stays chosen while its address is being typed.
  const serviceName = preset?.name ?? (picked === AZURE ? AZURE : "");
  const isAzure = serviceName === AZURE;
  const apiOverride = overriddenBy(view, "ERRAND_API");
  const addressOverride = overriddenBy(view, "ERRAND_BASE_URL");
  const modelOverride = overriddenBy(view, "ERRAND_MODEL");

  function listModels({ base_url, key, api }: Endpoint) {
    if (base_url.trim()) listing.run(execute({ type: "list_models", endpoint: { base_url, key, api } }), setModels);
  }

  function forgetModels() {
    listing.reset();
    setModels([]);
  }

  function choose(service: Service) {
    const { base_url, key, models } = service;
    const saved = savedConnection(view);
    const model = modelOverride || base_url === saved.base_url ? saved.model : (models[0] ?? "");
    onChange({ base_url, key, model, api: apiOverride || base_url === saved.base_url ? saved.api : null });
    setPicked(service.name);
    setChosen(true);
    listing.reset();
    setModels(models);
    if (models.length === 0 && !service.needsKey) listModels(service);
  }

  return (
    <>
      {!addressOverride && (
        <Services
          presets={view.presets}
          chosen={chosen ? { name: serviceName, base_url: value.base_url } : undefined}
          onChoose={choose}
        />
      )}
      {chosen && (
        <>
          <TextField
            label="Address"
            required
            placeholder={isAzure ? "https://your-resource.openai.azure.com" : "https://example.com/v1"}
            hint={addressOverride ?? (isAzure && "Your resource's endpoint, or the target URI of a deployment.")}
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
            needsKey={isAzure || Boolean(preset?.needs_key)}
            onChange={(key) => {
              forgetModels();
              onChange({ key });
            }}
          />
          <ModelPicker
            value={value.model}
            models={models}
            placeholder={isAzure ? "The name of your deployment" : "Choose from the list, or type a name"}
            busy={listing.busy}
            lockedBy={modelOverride}
            onChange={(model) => onChange({ model })}
            onList={() => listModels(value)}
            onFocus={() => listing.status === "idle" && models.length === 0 && listModels(value)}
          />
          {listing.error && !testFailed && <ErrorNote error={listing.error} />}
          {(view.configured || !preset) && (
            <SelectRow
              label="API"
              hint="Set it only if a gateway needs a certain one."
              lockedBy={apiOverride}
              value={value.api}
              options={APIS}
              onChange={(api) => {
                forgetModels();
                onChange({ api });
              }}
            />
          )}
        </>
      )}
    </>
  );
}

interface KeyFieldProps {
  view: SettingsView;
  endpoint: Endpoint;
  needsKey: boolean;
  onChange: (key: KeySource) => void;
}

function KeyField({ view, endpoint: { base_url, key }, needsKey, onChange }: KeyFieldProps) {
  const override = overriddenBy(view, "ERRAND_API_KEY");
  const saved = key.type === "current" && view.keyed_addresses.includes(base_url);
  const inherited = key.type === "current" && base_url === view.settings.model.base_url && view.has_key;

  function placeholder() {
    if (override) return "Taken from ERRAND_API_KEY";
    if (key.type === "environment") return `Taken from ${key.variable}`;
    if (saved) return "A key is set. Type here to replace it";
    if (inherited) return "Taken from the environment";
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
