import { Popover } from "radix-ui";
import { type KeyboardEvent, type ReactNode, useEffect, useId, useState } from "react";
import { ErrorNote } from "../controls/ErrorNote";
import type { Discovered, ModelChoice, SettingsView } from "../generated/protocol";
import { execute } from "../host/commands";
import { useAttempt } from "../state/useAttempt";
import { ModelList } from "./ModelPicker";
import { servicesSetUp } from "./serviceNames";
import "./ModelMenu.css";

interface ModelMenuProps {
  view: SettingsView;
  label: string;
  align: "start" | "end";
  value: ModelChoice;
  onChoose: (choice: ModelChoice) => void;
  /** Goes below the list. */
  children: ReactNode;
}

/** A popover that chooses a model from any service that is set up. In a portal it would be behind Settings. */
export function ModelMenu({ label, align, children, ...choosing }: ModelMenuProps) {
  return (
    <Popover.Content
      className="model-menu floating"
      aria-label={label}
      align={align}
      sideOffset={6}
      collisionPadding={12}
    >
      <Models {...choosing} />
      {children}
    </Popover.Content>
  );
}

/** A service is asked for its models only once it is picked. Any name can be typed, as not all of them list theirs. */
function Models({ view, value, onChoose }: Omit<ModelMenuProps, "label" | "align" | "children">) {
  const id = useId();
  const own = value.base_url || view.settings.model.base_url;
  const [base_url, setAddress] = useState(own);
  const [found, setFound] = useState<Discovered[]>([]);
  const [models, setModels] = useState<string[]>([]);
  const [typed, setTyped] = useState("");
  const [position, setPosition] = useState(0);
  const { run: discover } = useAttempt();
  const { run: list, busy, error } = useAttempt();

  const inForce = base_url === view.settings.model.base_url ? view.settings.model : undefined;
  const api = inForce?.api ?? null;

  useEffect(() => void discover(execute({ type: "discover_models" }), setFound), [discover]);
  useEffect(() => {
    setModels([]);
    setPosition(0);
    list(execute({ type: "list_models", endpoint: { base_url, key: { type: "current" }, api } }), setModels);
  }, [list, base_url, api]);

  const services = servicesSetUp(view, found);
  const name = typed.trim();
  const current = base_url === own ? value.name : "";
  const usual = inForce?.name ?? "";
  const listed = [current, usual, ...models].filter((model) => model.toLowerCase().includes(name.toLowerCase()));
  const offered = [...new Set([...listed, name])].filter(Boolean);
  const active = offered[position];

  function onKeyDown(event: KeyboardEvent) {
    const step = { ArrowDown: 1, ArrowUp: -1, Enter: 0 }[event.key];
    if (step === undefined || event.nativeEvent.isComposing) return;
    event.preventDefault();
    if (step === 0 && active) onChoose({ base_url, name: active });
    if (!offered[position + step]) return;
    setPosition(position + step);
    document.getElementById(`${id}-${position + step}`)?.scrollIntoView({ block: "nearest" });
  }

  return (
    <>
      <input
        className="input"
        role="combobox"
        aria-label="Find a model"
        aria-controls={id}
        aria-expanded={offered.length > 0}
        aria-activedescendant={active && `${id}-${position}`}
        placeholder="Find a model, or type its name"
        spellCheck={false}
        value={typed}
        onChange={({ target }) => {
          setTyped(target.value);
          setPosition(0);
        }}
        onKeyDown={onKeyDown}
      />
      {services.length > 1 && (
        <fieldset className="model-menu-services" aria-label="Service">
          {services.map((service) => (
            <button
              key={service.base_url}
              type="button"
              className="truncate"
              aria-pressed={service.base_url === base_url}
              onClick={() => setAddress(service.base_url)}
            >
              {service.name}
            </button>
          ))}
        </fieldset>
      )}
      <div className="model-menu-models">
        <ModelList
          id={id}
          models={offered}
          value={current}
          active={active}
          onChoose={(name) => onChoose({ base_url, name })}
        />
        {busy && <p className="hint">Asking for its models…</p>}
        {!busy && !error && offered.length === 0 && <p className="hint">It lists no models. Type a name above.</p>}
        {error && <ErrorNote error={error} />}
      </div>
    </>
  );
}
