import { FileText } from "lucide-react";
import { Popover } from "radix-ui";
import { createContext, use } from "react";
import type { ThreadId } from "../generated/protocol";
import { showPreview } from "../state/side";
import type { RecordedFinding } from "./rows";
import { isWebAddress, WebLink } from "./WebLink";
import "./Citation.css";

/** What the citations within it open. */
export const Evidence = createContext({ thread: "" as ThreadId, findings: new Map<number, RecordedFinding>() });

export function Citation({ number, broken }: { number: number; broken: boolean }) {
  const { thread, findings } = use(Evidence);
  const finding = broken ? undefined : findings.get(number);
  const name = finding ? `Finding ${number}` : `Finding ${number}, which does not exist`;
  return (
    <Popover.Root>
      <Popover.Trigger className="citation" data-broken={!finding} aria-label={name}>
        [{number}]
      </Popover.Trigger>
      <Popover.Portal>
        <Popover.Content
          className="passage floating"
          aria-label={name}
          sideOffset={6}
          collisionPadding={12}
          onOpenAutoFocus={focusLink}
        >
          {finding ? (
            <Passage thread={thread} {...finding} />
          ) : (
            <p>No finding {number} was recorded, so this citation proves nothing.</p>
          )}
        </Popover.Content>
      </Popover.Portal>
    </Popover.Root>
  );
}

function Passage({ thread, title, address, before, quote, after, recordedAt }: RecordedFinding & { thread: ThreadId }) {
  const time = new Date(recordedAt).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
  return (
    <>
      {title && title !== address && <h3 dir="auto">{title}</h3>}
      <blockquote dir="auto">
        {before}
        <mark>{quote}</mark>
        {after}
      </blockquote>
      <footer>
        {isWebAddress(address) ? (
          <WebLink href={address}>
            <span className="truncate">{address.replace(/^https?:\/\//i, "")}</span>
          </WebLink>
        ) : (
          <Popover.Close title="Preview the file" onClick={() => showPreview(thread, address)}>
            <FileText /> <bdi className="truncate">{address}</bdi>
          </Popover.Close>
        )}
        <time dateTime={new Date(recordedAt).toISOString()}>{time}</time>
      </footer>
    </>
  );
}

/** The popover passes over links when it takes the focus, and the keyboard could then never reach this one. */
function focusLink(event: Event) {
  const link = event.target instanceof Element ? event.target.querySelector("a") : null;
  if (!link) return;
  event.preventDefault();
  link.focus({ preventScroll: true });
}
