import {
  BookOpen,
  Check,
  FileText,
  Globe,
  KeyRound,
  type LucideIcon,
  MousePointer2,
  Repeat,
  Sparkles,
  TextCursorInput,
  Wrench,
} from "lucide-react";
import { Tag } from "../controls/Tag";
import type { StepInfo, StepKind } from "../generated/protocol";
import { Sentence } from "./Sentence";
import { CONSEQUENCES } from "./words";
import "./Steps.css";

const ICONS: Record<StepKind, LucideIcon> = {
  open: Globe,
  sign_in: KeyRound,
  click: MousePointer2,
  fill: TextCursorInput,
  repeat: Repeat,
  read: BookOpen,
  file: FileText,
  model: Sparkles,
  other: Wrench,
};

export function Steps({ steps }: { steps: StepInfo[] }) {
  return (
    <ol className="routine-steps">
      {steps.map(({ number, kind, sentence, check, optional, consequence, allowed }) => {
        const Icon = ICONS[kind];
        return (
          <li key={number} data-step={kind} style={{ marginLeft: 26 * (number.split(".").length - 1) }}>
            <span className="routine-step-number">{number}</span>
            <Icon />
            <div>
              <p>
                <Sentence text={sentence} /> {kind === "model" && <Tag tone="accent">Needs a model</Tag>}{" "}
                {optional && <Tag>Only if needed</Tag>}{" "}
                {consequence && (
                  <Tag tone="danger">
                    {CONSEQUENCES[consequence]} · {allowed ? "unasked" : "asks first"}
                  </Tag>
                )}
              </p>
              {check && (
                <p className="hint">
                  <Check role="img" aria-label="Check:" /> <Sentence text={check} />
                </p>
              )}
            </div>
          </li>
        );
      })}
    </ol>
  );
}
