// What Errand read from the page for an approval. All of it is shown as written, and none of it is cut off.

import { ChevronRight } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Origin } from "../controls/Origin";
import type { Card, ThreadId } from "../generated/protocol";
import { Screenshot } from "./Screenshot";
import "./Approval.css";

interface ApprovalProps {
  thread: ThreadId;
  card: Card;
}

export function ApprovalDetails({ thread, card: { site, action, reason, values: all, image } }: ApprovalProps) {
  const command = /^https?:/.test(site) ? undefined : all.find(({ label }) => label === "Command");
  const values = all.filter((value) => value !== command);
  return (
    <div className="approval">
      <div className="approval-subject">
        {site && <Origin origin={site} />}
        <p className="question-text" dir="auto">
          {action}
        </p>
      </div>
      <p className="approval-reason">{reason}</p>
      {command && (
        <pre className="approval-command" dir="ltr">
          {command.value}
        </pre>
      )}
      {values.length > 0 && (
        <table className="approval-values" aria-label="What would be submitted">
          <tbody>
            {values.map(({ label, value }, index) => (
              // biome-ignore lint/suspicious/noArrayIndexKey: labels repeat, and the list never changes.
              <tr key={index}>
                <th scope="row" dir="auto">
                  {label}
                </th>
                <td>{value ? <Value text={value} /> : <span className="hint">Empty</span>}</td>
              </tr>
            ))}
          </tbody>
        </table>
      )}
      {image && <Screenshot thread={thread} image={image} alt="The page, with the target marked" />}
    </div>
  );
}

/** A value that may scroll is a Tab stop, and says how long it is, as a scroll bar may not show. */
function Value({ text }: { text: string }) {
  const long = text.length > 200 || text.split("\n").length > 5;
  return (
    <>
      <p dir="auto" data-long={long} tabIndex={long ? 0 : undefined}>
        {text}
      </p>
      {long && <span className="hint">{text.length.toLocaleString("en")} characters in all</span>}
    </>
  );
}

/** An approval that is over, as one line that opens. The children say how it was answered. */
export function ApprovalRecord({ thread, card, children }: ApprovalProps & { children: ReactNode }) {
  const [open, setOpen] = useState(false);
  return (
    <>
      <button type="button" className="approval-record" aria-expanded={open} onClick={() => setOpen(!open)}>
        {children}
        <span className="truncate">
          <bdi>{card.action}</bdi>
          {card.site && ` · ${card.site.replace(/^https:\/\//, "")}`}
        </span>
        <ChevronRight />
      </button>
      {open && <ApprovalDetails thread={thread} card={card} />}
    </>
  );
}
