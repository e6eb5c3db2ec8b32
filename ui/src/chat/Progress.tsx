import { useDeferredValue } from "react";
import { Spinner } from "../controls/Spinner";
import type { ThreadId } from "../generated/protocol";
import { useMirror } from "../state/stores";
import { Markdown } from "./Markdown";
import { ThoughtItem } from "./Work";

/** The reply that the model is writing. Only this component is drawn again for each piece. */
export function Progress({ thread }: { thread: ThreadId }) {
  const latest = useMirror((mirror) => mirror.replies[thread]);
  const deferred = useDeferredValue(latest);
  // Long Markdown may lag behind its pieces, but must not linger beside the finished reply.
  const { text = "", reasoning = "", retry } = (latest && deferred) ?? {};

  return (
    <>
      {reasoning.trim() && (
        <ol className="work work-in-progress">
          <ThoughtItem text={reasoning} unfinished />
        </ol>
      )}
      {text.trim() && <Markdown text={text} unfinished />}
      {!(reasoning + text).trim() && (
        <Waiting reason={retry?.error.cause}>
          {retry ? `Retrying after ${Math.ceil(retry.delay_ms / 1000)} s (retry ${retry.attempt})` : "Thinking"}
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
