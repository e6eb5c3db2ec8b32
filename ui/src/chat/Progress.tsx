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
      {(reasoning.trim() || !text.trim()) && (
        <ol className="work work-in-progress">
          {reasoning.trim() ? (
            <ThoughtItem text={reasoning} unfinished />
          ) : (
            <li className="work-item" data-kind="running">
              <p className="work-line" role="status">
                <span className="work-icon">
                  <Spinner />
                </span>
                {retry ? `Retrying after ${Math.ceil(retry.delay_ms / 1000)} s (retry ${retry.attempt})` : "Thinking"}
              </p>
              {retry && <p className="work-body hint">{retry.error.cause}</p>}
            </li>
          )}
        </ol>
      )}
      {text.trim() && <Markdown text={text} unfinished />}
    </>
  );
}
