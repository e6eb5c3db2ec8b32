import { Check, RefreshCw } from "lucide-react";
import { type KeyboardEvent, useId, useState } from "react";
import { Button } from "../controls/Button";
import { TextField } from "../controls/fields";
import "./ModelPicker.css";

interface ModelPickerProps {
  value: string;
  models: string[];
  placeholder: string;
  busy: boolean;
  lockedBy?: string;
  onChange: (model: string) => void;
  onList: () => void;
  onFocus: () => void;
}

/** Any name can be typed, as not every service lists its models. Typing narrows the list, and arrows pick from it. */
export function ModelPicker({
  value,
  models,
  placeholder,
  busy,
  lockedBy,
  onChange,
  onList,
  onFocus,
}: ModelPickerProps) {
  const id = useId();
  const [typed, setTyped] = useState("");
  const filter = value.toLowerCase().includes(typed) ? typed : "";
  const matches = lockedBy ? [] : models.filter((model) => model.toLowerCase().includes(filter));
  const index = matches.indexOf(value);

  function onKeyDown(event: KeyboardEvent) {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    const next = step && matches[index + step];
    if (!next) return;
    event.preventDefault();
    onChange(next);
    document.getElementById(`${id}-${index + step}`)?.scrollIntoView({ block: "nearest" });
  }

  return (
    <div>
      <div className="field-with-button">
        <TextField
          label="Model"
          required
          role="combobox"
          aria-controls={id}
          aria-expanded={matches.length > 0}
          aria-activedescendant={index < 0 ? undefined : `${id}-${index}`}
          placeholder={placeholder}
          hint={lockedBy}
          disabled={Boolean(lockedBy)}
          value={value}
          onChange={({ target }) => {
            setTyped(target.value.toLowerCase());
            onChange(target.value);
          }}
          onFocus={onFocus}
          onKeyDown={onKeyDown}
        />
        {!lockedBy && (
          <Button icon={RefreshCw} busy={busy} onClick={onList}>
            List models
          </Button>
        )}
      </div>
      <ModelList id={id} models={matches} value={value} onChoose={onChange} />
    </div>
  );
}

interface ModelListProps {
  id: string;
  models: string[];
  value: string;
  /** The one that Enter would choose. */
  active?: string;
  onChoose: (model: string) => void;
}

export function ModelList({ id, models, value, active, onChoose }: ModelListProps) {
  return (
    <div id={id} className="model-list" role="listbox" aria-label="Models" hidden={models.length === 0}>
      {models.map((model, position) => (
        <button
          key={model}
          id={`${id}-${position}`}
          type="button"
          role="option"
          tabIndex={-1}
          aria-selected={model === value}
          data-active={model === active}
          onClick={() => onChoose(model)}
        >
          <span className="truncate">{model}</span>
          {model === value && <Check />}
        </button>
      ))}
    </div>
  );
}
