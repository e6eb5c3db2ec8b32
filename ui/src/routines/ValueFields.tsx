// A routine's parameters, to read and to fill in.

import { FolderOpen } from "lucide-react";
import { Button } from "../controls/Button";
import { LinesField, TextField } from "../controls/fields";
import type { ParameterInfo } from "../generated/protocol";
import { chooseFiles } from "../host/files";
import { notify } from "../state/actions";
import { without } from "../state/mirror";
import type { Values } from "./requests";
import { Sentence } from "./Sentence";
import { labelOf } from "./words";
import "./ValueFields.css";

export function Defaults({ parameters }: { parameters: ParameterInfo[] }) {
  return (
    <dl className="defaults">
      {parameters.map(({ name, default: usual, today }) => (
        <div key={name}>
          <dt>
            <Sentence text={`{${name}}`} />
          </dt>
          <dd dir="auto">
            {usual || <span className="hint">Empty</span>}
            {today && today !== usual && <span className="hint"> · today, {today}</span>}
          </dd>
        </div>
      ))}
    </dl>
  );
}

interface ValueFieldsProps {
  parameters: ParameterInfo[];
  /** Only those that differ from their default, so that the others go on following the file. */
  values: Values;
  onChange: (values: Values) => void;
}

export function ValueFields({ parameters, values, onChange }: ValueFieldsProps) {
  return parameters.map((parameter) => {
    const { name, default: usual } = parameter;
    const value = values[name] ?? usual;
    const shared = { label: labelOf(name), hint: hintFor(parameter, value) };
    const change = (text: string) => onChange(text === usual ? without(values, name) : { ...values, [name]: text });
    if (parameter.is_file) {
      return (
        <div key={name} className="field-with-button">
          <TextField label={labelOf(name)} value={value} onChange={({ target }) => change(target.value)} />
          <Button
            icon={FolderOpen}
            aria-label={`Choose ${labelOf(name)}`}
            onClick={() => chooseFiles().then(([path]) => path && change(path), notify)}
          >
            Choose
          </Button>
        </div>
      );
    }
    // A field of one line would drop the line breaks.
    return usual.includes("\n") ? (
      <LinesField
        key={name}
        {...shared}
        rows={4}
        placeholder=""
        lines={value.split("\n")}
        onChange={(lines) => change(lines.join("\n"))}
      />
    ) : (
      <TextField key={name} {...shared} dir="auto" value={value} onChange={({ target }) => change(target.value)} />
    );
  });
}

function hintFor({ default: usual, is_date, today }: ParameterInfo, value: string): string {
  if (is_date && today && value === usual && today !== usual)
    return `Today that is ${today}. Write a date, or other such words.`;
  if (is_date) return "Write a date, or words such as “first day of last month”.";
  return value === usual || !usual || usual.length > 80 ? "" : `The default is “${usual}”.`;
}
