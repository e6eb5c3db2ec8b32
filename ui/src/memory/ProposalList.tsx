import { useState } from "react";
import { Button } from "../controls/Button";
import { ErrorNote } from "../controls/ErrorNote";
import { focusAtEnd, TextArea } from "../controls/TextArea";
import type { MemoryProposal } from "../generated/protocol";
import { useAttempt } from "../state/useAttempt";
import { askMemory } from "./useMemory";
import "./memory.css";

export function ProposalList({ proposals }: { proposals: MemoryProposal[] }) {
  return (
    <ul className="memory-proposals">
      {proposals.map((proposal) => (
        <Proposal key={proposal.id} {...proposal} />
      ))}
    </ul>
  );
}

function Proposal({ id, add, remove }: MemoryProposal) {
  const [edited, setEdited] = useState<string | null>(null);
  const { run, busy, error } = useAttempt();
  const approve = () => run(askMemory({ type: "approve", id, text: edited }));

  return (
    <li>
      <p className="hint">
        <bdi>{(add ?? remove)?.heading}</bdi>
      </p>
      {remove && (
        <p dir="auto">
          <del>{remove.text}</del>
        </p>
      )}
      {edited === null ? (
        add && <p dir="auto">{add.text}</p>
      ) : (
        <TextArea
          ref={focusAtEnd}
          aria-label="Note"
          value={edited}
          onChange={({ target }) => setEdited(target.value)}
          onEnter={approve}
        />
      )}
      {error && <ErrorNote error={error} />}
      <div className="button-row">
        <Button busy={busy} onClick={approve}>
          {add ? (remove ? "Replace" : "Remember") : "Forget"}
        </Button>
        {add && (
          <Button tone="quiet" onClick={() => setEdited(edited === null ? add.text : null)}>
            {edited === null ? "Edit" : "Undo edit"}
          </Button>
        )}
        <Button tone="quiet" onClick={() => run(askMemory({ type: "reject", id }))}>
          No thanks
        </Button>
      </div>
    </li>
  );
}
