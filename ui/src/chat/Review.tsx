// Ralph mode: where each attempt begins, and what its review found.

import { BadgeCheck, BadgeHelp, BadgeX, Check, X } from "lucide-react";
import { memo } from "react";
import type { Review } from "../generated/protocol";
import "./Review.css";

const VERDICTS = {
  passed: { Icon: BadgeCheck, words: "passed its review" },
  failed: { Icon: BadgeX, words: "did not pass" },
  unclear: { Icon: BadgeHelp, words: "got no verdict" },
};

export function AttemptDivider({ attempt, of }: { attempt: number; of: number }) {
  return (
    <h3 className="attempt">
      Attempt {attempt} of {of}
    </h3>
  );
}

export const ReviewCard = memo(function ReviewCard({ review }: { review: Review }) {
  const { attempt, of, verdict, parts, remark } = review;
  const { Icon, words } = VERDICTS[verdict];
  return (
    <section className="review" data-verdict={verdict} aria-label={`Review of attempt ${attempt}`}>
      <h3>
        <Icon /> Attempt {attempt} {words}
        {parts.length > 0 && (
          <span className="hint">
            {parts.filter(({ met }) => met).length} of {parts.length} met
          </span>
        )}
      </h3>
      <ul>
        {parts.map(({ met, text }, index) => (
          // biome-ignore lint/suspicious/noArrayIndexKey: the list never changes.
          <li key={index} data-met={met}>
            {met ? <Check role="img" aria-label="Met" /> : <X role="img" aria-label="Missing" />}
            <bdi>{text}</bdi>
          </li>
        ))}
      </ul>
      {remark && <p dir="auto">{remark}</p>}
      {verdict === "failed" && attempt >= of && <p>That was the last attempt. Send a message to have it go on.</p>}
    </section>
  );
});
