import { Lightbulb } from "lucide-react";
import type { ThreadId } from "../generated/protocol";
import { ProposalList } from "./ProposalList";
import { useMemory } from "./useMemory";

/** What a thread would like to remember, at the end of its chat. */
export function Proposals({ thread }: { thread: ThreadId }) {
  const proposals = useMemory().view?.proposals.filter((proposal) => proposal.thread === thread) ?? [];
  if (proposals.length === 0) return null;
  return (
    <section className="memory-offer" aria-label="Suggested notes">
      <h3>
        <Lightbulb /> For next time
      </h3>
      <ProposalList proposals={proposals} />
      <p className="hint">Nothing here is used unless you agree. Notes are kept in Settings, under Memory.</p>
    </section>
  );
}
