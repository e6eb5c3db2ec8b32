import { TriangleAlert } from "lucide-react";
import type { Flag } from "../generated/protocol";
import { Markdown } from "./Markdown";
import "./Flags.css";

const HEADING = "Not found in the sources";

/** What an answer says that its findings do not bear out. */
export function Flags({ flags, citable }: { flags: Flag[]; citable?: number }) {
  if (flags.length === 0) return null;
  return (
    <section className="flags" aria-label={HEADING}>
      <h3>
        <TriangleAlert /> {HEADING}
      </h3>
      <ul>
        {[...bySentence(flags)].map(([sentence, own]) => (
          <li key={sentence}>
            <Markdown text={sentence} citable={citable} flags={own} />
            {own.map(({ item, reason }) => (
              <p key={item} className="hint">
                {item} {reason}.
              </p>
            ))}
          </li>
        ))}
      </ul>
    </section>
  );
}

function bySentence(flags: Flag[]): Map<string, Flag[]> {
  const groups = new Map<string, Flag[]>();
  for (const flag of flags) {
    // Cut from its answer, it may have lost one end of its bold, and the rest of its list or table.
    const sentence = flag.sentence.replace(/\*\*|^\d+[.)]\s|^\||\|$/g, "").trim();
    groups.set(sentence, [...(groups.get(sentence) ?? []), { ...flag, sentence }]);
  }
  return groups;
}
