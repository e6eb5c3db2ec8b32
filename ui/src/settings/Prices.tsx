import { NumberField } from "../controls/fields";
import type { ModelSettings, Price } from "../generated/protocol";
import { PRICE_ID } from "../shell/focus";

const UNKNOWN: Price = { input: null, cached: null, output: null };
const PARTS = [
  { part: "input", label: "Price of input", hint: "For a million tokens. The meter and the cost limit use these." },
  { part: "cached", label: "Price of cached input", hint: "If unknown, it counts as other input." },
  { part: "output", label: "Price of output", hint: "Reasoning included." },
] as const;

/** The price of the chosen model. Each model keeps its own. */
export function Prices({
  model,
  onChange,
}: {
  model: ModelSettings;
  onChange: (prices: ModelSettings["prices"]) => void;
}) {
  const price = (Object.hasOwn(model.prices, model.name) && model.prices[model.name]) || UNKNOWN;
  const set = (part: keyof Price, dollars: number | null) =>
    onChange({ ...model.prices, [model.name]: { ...price, [part]: dollars } });
  return PARTS.map(({ part, label, hint }) => (
    <NumberField
      key={`${part} ${model.name}`}
      id={part === "input" ? PRICE_ID : undefined}
      label={label}
      hint={hint}
      unit="USD"
      min={0}
      max={10_000}
      step="any"
      value={price[part]}
      empty={{ means: "Unknown", onEmpty: () => set(part, null) }}
      onChange={(dollars) => set(part, dollars)}
    />
  ));
}
