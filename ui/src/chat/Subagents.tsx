import {
  AppWindow,
  ChevronRight,
  CircleAlert,
  CircleCheck,
  CircleDashed,
  CirclePause,
  CircleStop,
  MessageCircleQuestion,
} from "lucide-react";
import { type ComponentType, useState } from "react";
import { IconButton } from "../controls/Button";
import { Spinner } from "../controls/Spinner";
import type { ThreadId } from "../generated/protocol";
import { browserOf, isOpen } from "../state/browsers";
import { watchBrowser } from "../state/side";
import { useMirror } from "../state/stores";
import { HandedBack } from "./Ending";
import { firstLineOf, Markdown } from "./Markdown";
import type { Job } from "./rows";
import { Detail, Work } from "./Work";
import "./Subagents.css";

const STATES: Record<Job["state"], { name: string; Icon: ComponentType }> = {
  queued: { name: "Queued", Icon: CircleDashed },
  working: { name: "Working", Icon: Spinner },
  asking: { name: "Needs you", Icon: MessageCircleQuestion },
  done: { name: "Done", Icon: CircleCheck },
  failed: { name: "Failed", Icon: CircleAlert },
  stopped: { name: "Stopped", Icon: CircleStop },
  limited: { name: "Paused", Icon: CirclePause },
};

export function Subagents({ thread, jobs }: { thread: ThreadId; jobs: Job[] }) {
  return (
    <ul className="subagents" aria-label="Subagents">
      {jobs.map((job) => (
        <Subagent key={job.seq} thread={thread} job={job} />
      ))}
    </ul>
  );
}

function Subagent({ thread, job }: { thread: ThreadId; job: Job }) {
  const { agent, title, description, state, rows, result, error } = job;
  const [open, setOpen] = useState(false);
  const browser = browserOf(thread, agent);
  const browsing = useMirror((mirror) => isOpen(mirror.browsers[browser]));
  const { name, Icon } = STATES[state];

  return (
    <li className="subagent" data-state={state} aria-label={title}>
      <div className="subagent-head">
        <button type="button" aria-expanded={open} onClick={() => setOpen(!open)}>
          <Icon />
          <bdi className="subagent-title truncate">{title}</bdi>
          <span className="subagent-state">{name}</span>
          <ChevronRight />
          <bdi className="subagent-step truncate">{currentLine(job)}</bdi>
        </button>
        {browsing && (state === "working" || state === "asking") && (
          <IconButton label={`Watch ${title}`} icon={AppWindow} onClick={() => watchBrowser(browser)} />
        )}
      </div>
      {open && (
        <dl className="subagent-detail step-detail">
          <Detail term="Task">
            <p className="subagent-task" dir="auto">
              {description}
            </p>
          </Detail>
          {rows.length > 0 && (
            <Detail term="Steps">
              {rows.map((row) => {
                const key = row.kind + row.seq;
                if (row.kind === "work") return <Work key={key} thread={thread} agent={agent} items={row.items} />;
                return row.kind === "reply" ? <Markdown key={key} text={row.text} /> : <HandedBack key={key} />;
              })}
            </Detail>
          )}
          {(result || error) && <Detail term="Result">{result ? <Markdown text={result} /> : error?.cause}</Detail>}
        </dl>
      )}
    </li>
  );
}

function currentLine({ state, latest, result, error }: Job): string {
  if (result) return firstLineOf(result);
  if (state === "queued") return "Waits for its turn";
  return error?.cause ?? latest ?? (state === "working" ? "Thinking" : "Has taken no step");
}
