import {
  ChevronRight,
  ChevronsUpDown,
  FoldVertical,
  History,
  Lightbulb,
  ListChecks,
  ListTodo,
  SearchCheck,
  Signpost,
  Undo2,
} from "lucide-react";
import { memo, type ReactNode, useState } from "react";
import { Button } from "../controls/Button";
import { Verbatim } from "../controls/Verbatim";
import type { ThreadId } from "../generated/protocol";
import { Checklist } from "../plan/Checklist";
import { browserOf } from "../state/browsers";
import { LiveOutput } from "./LiveOutput";
import { firstLineOf, Markdown } from "./Markdown";
import type { Note, Step, WorkRow } from "./rows";
import { Screenshot } from "./Screenshot";
import { StepIcon } from "./StepIcon";
import "./Work.css";

/** Work that was already done when the thread opened shows this many items. Live work is never folded away. */
const RECENT = 12;
const PAGE = 200;

const NOTES = {
  compacted: { Icon: FoldVertical, words: "Summed up the work so far, to make room" },
  reopened: { Icon: History, words: "Opened the tabs again" },
  plan_edited: { Icon: ListTodo, words: "You changed the plan" },
  plan_completed: { Icon: ListChecks, words: "Completed the plan" },
  matching: { Icon: SearchCheck, words: "Matching the objective to its findings" },
  went_back: { Icon: Undo2, words: "Went back for:" },
};

/** Whose work it is: the thread's main agent, or one of its subagents. */
interface Worker {
  thread: ThreadId;
  agent?: number;
}

export function Work({ items, ...worker }: Worker & Pick<WorkRow, "items">) {
  const [folded, setFolded] = useState(items.length > 1.5 * RECENT ? items.length - RECENT : 0);
  const first = folded < items.length ? folded : 0;
  return (
    <ol className="work">
      {first > 0 && (
        <li>
          <Button tone="quiet" icon={ChevronsUpDown} onClick={() => setFolded(Math.max(0, first - PAGE))}>
            Show {Math.min(first, PAGE)} earlier steps
          </Button>
        </li>
      )}
      {items.slice(first).map((item) => {
        if (item.kind === "thought") return <ThoughtItem key={item.seq} text={item.text} />;
        if (item.kind === "note") return <NoteItem key={item.seq} {...item} />;
        return <StepItem key={item.seq} {...worker} {...item} />;
      })}
    </ol>
  );
}

export const ThoughtItem = memo(function ThoughtItem({ text, unfinished }: { text: string; unfinished?: boolean }) {
  const title = unfinished ? "Thinking" : "Thought";
  return (
    <Disclosure
      kind="thought"
      icon={<Lightbulb />}
      initiallyOpen={unfinished}
      label={
        <span className="truncate">
          {title} <span className="thought-preview">{firstLineOf(text)}</span>
        </span>
      }
    >
      <Markdown text={text} unfinished={unfinished} />
    </Disclosure>
  );
});

const NoteItem = memo(function NoteItem({ topic, subject, detail }: Note) {
  const { Icon, words } = NOTES[topic];
  return (
    <Disclosure
      kind="note"
      icon={<Icon />}
      label={
        <span className="step-summary">
          {words} {subject}
        </span>
      }
    >
      {typeof detail === "string" ? (
        <div className="step-detail">
          <Verbatim>{detail || "There are no notes."}</Verbatim>
        </div>
      ) : (
        <Checklist plan={detail} />
      )}
    </Disclosure>
  );
});

const StepItem = memo(function StepItem(step: Step & Worker) {
  const { thread, agent, call, summary, outcome, result, advice, image } = step;
  // Research only corrects the model's course: nobody said no.
  const heldBack = outcome === "denied" && summary.startsWith("Held back");
  return (
    <Disclosure
      kind={heldBack ? "note" : outcome}
      icon={heldBack ? <Signpost /> : <StepIcon tool={call?.name} outcome={outcome} />}
      below={
        <>
          {outcome === "running" && <LiveOutput thread={browserOf(thread, agent)} />}
          {outcome === "unknown" && (
            <p className="work-body hint">This step was cut off, so it may or may not have happened.</p>
          )}
        </>
      }
      label={
        <>
          <span className="step-summary">{summary}</span>
          {outcome === "unknown" && <span className="step-outcome">Outcome unknown</span>}
        </>
      }
    >
      <dl className="step-detail">
        {call && (
          <Detail term="Arguments" aside={call.name}>
            <Verbatim>{indented(call.arguments)}</Verbatim>
          </Detail>
        )}
        {result && (
          <Detail term="Result">
            <Verbatim>{result}</Verbatim>
          </Detail>
        )}
        {advice?.length ? (
          <Detail term="Errand’s advice to the model">
            <Verbatim>{advice.join("\n\n")}</Verbatim>
          </Detail>
        ) : null}
        {image && (
          <Detail term="Screenshot">
            <Screenshot thread={thread} image={image} alt="The page after this step" />
          </Detail>
        )}
      </dl>
    </Disclosure>
  );
});

interface DisclosureProps {
  kind: "thought" | "note" | Step["outcome"];
  icon: ReactNode;
  label: ReactNode;
  initiallyOpen?: boolean;
  /** Shown whether it is open or not. */
  below?: ReactNode;
  children: ReactNode;
}

function Disclosure({ kind, icon, label, initiallyOpen = false, below, children }: DisclosureProps) {
  const [open, setOpen] = useState(initiallyOpen);
  return (
    <li className="work-item" data-kind={kind}>
      <button type="button" className="work-line" aria-expanded={open} onClick={() => setOpen(!open)}>
        <span className="work-icon">{icon}</span>
        {label}
        <ChevronRight className="work-chevron" />
      </button>
      {open && <div className="work-body">{children}</div>}
      {below}
    </li>
  );
}

export function Detail({ term, aside, children }: { term: string; aside?: string; children: ReactNode }) {
  return (
    <div>
      <dt>
        {term} {aside && <code>{aside}</code>}
      </dt>
      <dd>{children}</dd>
    </div>
  );
}

function indented(json: string): string {
  try {
    return JSON.stringify(JSON.parse(json), null, 2);
  } catch {
    return json;
  }
}
