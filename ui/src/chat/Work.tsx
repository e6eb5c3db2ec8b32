import { ChevronRight, ChevronsUpDown, Lightbulb } from "lucide-react";
import { memo, type ReactNode, useState } from "react";
import { Button } from "../controls/Button";
import type { ThreadId } from "../generated/protocol";
import { LiveOutput } from "./LiveOutput";
import { Markdown } from "./Markdown";
import { Screenshot } from "./Screenshot";
import { StepIcon } from "./StepIcon";
import type { Step, WorkRow } from "./transcript";
import "./Work.css";

/** Work that was already done when the thread opened shows this many items. Live work is never folded away. */
const RECENT = 12;
const PAGE = 200;

export function Work({ thread, items }: { thread: ThreadId; items: WorkRow["items"] }) {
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
      {items
        .slice(first)
        .map((item) =>
          item.kind === "thought" ? (
            <ThoughtItem key={item.seq} text={item.text} />
          ) : (
            <StepItem key={item.seq} thread={thread} {...item} />
          ),
        )}
    </ol>
  );
}

export const ThoughtItem = memo(function ThoughtItem({ text, unfinished }: { text: string; unfinished?: boolean }) {
  const firstLine = (text.trim().split("\n", 1)[0] ?? "").slice(0, 200).replace(/^#+\s|\*\*|`/g, "");
  const title = unfinished ? "Thinking" : "Thought";
  return (
    <Disclosure
      kind="thought"
      icon={<Lightbulb />}
      initiallyOpen={unfinished}
      label={
        <span className="truncate">
          {title} <span className="thought-preview">{firstLine}</span>
        </span>
      }
    >
      <Markdown text={text} unfinished={unfinished} />
    </Disclosure>
  );
});

const StepItem = memo(function StepItem({
  thread,
  call,
  summary,
  outcome,
  result,
  image,
}: Step & { thread: ThreadId }) {
  return (
    <Disclosure
      kind={outcome}
      icon={<StepIcon tool={call?.name} outcome={outcome} />}
      below={outcome === "running" && <LiveOutput thread={thread} />}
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
            <pre>{indented(call.arguments)}</pre>
          </Detail>
        )}
        {result && (
          <Detail term="Result">
            <pre>{result}</pre>
          </Detail>
        )}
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
  kind: "thought" | Step["outcome"];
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

function Detail({ term, aside, children }: { term: string; aside?: string; children: ReactNode }) {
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
