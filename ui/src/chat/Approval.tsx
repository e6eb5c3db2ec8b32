// What Errand read from the page for an approval. All of it is shown as written, and none of it is cut off.

import { ChevronRight } from "lucide-react";
import { Fragment, type ReactNode, useState } from "react";
import { Origin } from "../controls/Origin";
import { Verbatim } from "../controls/Verbatim";
import type { Card, ThreadId } from "../generated/protocol";
import { Screenshot } from "./Screenshot";
import "./Approval.css";

interface ApprovalProps {
  thread: ThreadId;
  card: Card;
}

export function ApprovalDetails({ thread, card: { site, action, reason, values: all, image } }: ApprovalProps) {
  const command = /^https?:/.test(site) ? undefined : all.find(({ label }) => label === "Command");
  // With no site there is no form, and a value of many words or lines is the very thing to be read, such as a skill.
  const texts = site
    ? []
    : all.filter((value) => value !== command && (isLong(value.value) || value.value.includes("\n")));
  const values = all.filter((value) => value !== command && !texts.includes(value));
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
        <Verbatim className="approval-command" dir="ltr">
          {command.value}
        </Verbatim>
      )}
      {values.length > 0 && (
        <table className="approval-values" aria-label={site ? "What would be submitted" : "Details"}>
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
      {texts.map(({ label, value }, index) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: labels repeat, and the list never changes.
        <figure key={index} className="approval-text">
          <figcaption dir="auto">{label}</figcaption>
          <Value text={value} />
        </figure>
      ))}
      {image && <Screenshot thread={thread} image={image} alt="The page, with the target marked" />}
    </div>
  );
}

const isLong = (text: string) => text.length > 200 || text.split("\n").length > 5;

/** A value that may scroll is a Tab stop, and says how long it is, as a scroll bar may not show. */
function Value({ text }: { text: string }) {
  const long = isLong(text);
  return (
    <>
      <p dir="auto" data-long={long} tabIndex={long ? 0 : undefined}>
        {text}
      </p>
      {long && <span className="hint">{text.length.toLocaleString("en")} characters in all</span>}
    </>
  );
}

export const placeOf = ({ site }: Card) => site.replace(/^https:\/\//, "");

interface ApprovalRecordProps {
  answer: ReactNode;
  /** The parts of the line. Empty ones are left out. */
  subject: (string | undefined)[];
  children: ReactNode;
}

/** An approval that is over, as one line that opens. */
export function ApprovalRecord({ answer, subject, children }: ApprovalRecordProps) {
  const [open, setOpen] = useState(false);
  const parts = [...new Set(subject)].filter(Boolean);
  return (
    <>
      <button type="button" className="approval-record" aria-expanded={open} onClick={() => setOpen(!open)}>
        {answer}
        <span className="truncate">
          {parts.map((part, index) => (
            <Fragment key={part}>
              {index > 0 && " · "}
              <bdi>{part}</bdi>
            </Fragment>
          ))}
        </span>
        <ChevronRight />
      </button>
      {open && children}
    </>
  );
}
