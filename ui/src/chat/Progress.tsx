import { useDeferredValue } from "react";
import { Spinner } from "../controls/Spinner";
import type { ThreadId } from "../generated/protocol";
import { useMirror } from "../state/stores";
import { Markdown } from "./Markdown";
import { ThoughtItem } from "./Work";

interface ProgressProps {
  thread: ThreadId;
  /** The text will not be the answer, so it must not look like one. */
  draft?: boolean;
  /** Shown until the first piece. */
  label?: string;
}

/** The reply that the model is writing. Only this component is drawn again for each piece. */
export function Progress({ thread, draft, label = "Thinking" }: ProgressProps) {
  const latest = useMirror((mirror) => mirror.replies[thread]);
  const deferred = useDeferredValue(latest);
  // Long Markdown may lag behind its pieces, but must not linger beside the finished reply.
  const { text = "", reasoning = "", retry, silentSeconds } = (latest && deferred) ?? {};

  return (
    <>
      {reasoning.trim() && (
        <ol className="work work-in-progress">
          <ThoughtItem text={reasoning} unfinished />
        </ol>
      )}
      {text.trim() && (
        <div className={draft ? "reply-draft" : undefined}>
          <Markdown text={text} unfinished />
        </div>
      )}
      {silentSeconds !== undefined && <Waiting>{`The model is still working (${silentSeconds} s)`}</Waiting>}
      {silentSeconds === undefined && !(reasoning + text).trim() && (
        <Waiting reason={retry?.error.cause}>
          {retry ? `Retrying after ${Math.ceil(retry.delay_ms / 1000)} s (retry ${retry.attempt})` : label}
        </Waiting>
      )}
    </>
  );
}

export function Waiting({ reason, children }: { reason?: string; children: string }) {
  return (
    <ol className="work work-in-progress">
      <li className="work-item" data-kind="running">
        <p className="work-line" role="status">
          <span className="work-icon">
            <Spinner />
          </span>
          {children}
        </p>
        {reason && <p className="work-body hint">{reason}</p>}
      </li>
    </ol>
  );
}
