import { ChevronRight } from "lucide-react";
import { useState } from "react";
import { Button } from "../../controls/Button";
import { ErrorNote } from "../../controls/ErrorNote";
import type { RoutineInfo } from "../../generated/protocol";
import { chooseFile } from "../../host/files";
import { openRoutines } from "../../state/actions";
import { useAttempt } from "../../state/useAttempt";
import { Part } from "../parts";
import { askBatch, useBatches } from "../requests";
import { Sentence } from "../Sentence";
import { momentInWords } from "../words";
import { tallyInWords, tallyOf } from "./tally";
import "./Batches.css";

const AT_FIRST = 3;

/** A routine's batches, and the way to a new one. */
export function Batches({ routine: { name, outline } }: { routine: RoutineInfo }) {
  const { value: batches = [], error: unread } = useBatches(name);
  const [limit, setLimit] = useState(AT_FIRST);
  const { run, busy, error = unread } = useAttempt();
  const columns = outline.parameters.map(({ name }) => `{${name}}`).join(" ");
  const open = (batch: string) => openRoutines({ routine: name, batch });
  const prepare = (path: string | null) => path && run(askBatch({ type: "prepare", name, path }), ({ id }) => open(id));

  return (
    <Part heading="Batches">
      <p>
        {columns ? (
          <Sentence text={`Run it for each row of a CSV or XLSX file with these columns: ${columns}`} />
        ) : (
          "A batch fills in parameters from a spreadsheet. This routine has none; add one in its file."
        )}
      </p>
      <ul className="batches">
        {batches.slice(0, limit).map((batch) => (
          <li key={batch.id}>
            <button type="button" title={momentInWords(batch.created_at)} onClick={() => open(batch.id)}>
              <bdi className="truncate">{batch.file}</bdi>
              <ChevronRight />
              <span className="hint">{tallyInWords(tallyOf(batch))}</span>
            </button>
          </li>
        ))}
      </ul>
      {error && <ErrorNote error={error} />}
      <div className="button-row">
        <Button busy={busy} disabled={!columns} onClick={() => run(chooseFile("rows"), prepare)}>
          Choose a file
        </Button>
        {batches.length > limit && (
          <Button tone="quiet" onClick={() => setLimit(batches.length)}>
            Show older
          </Button>
        )}
      </div>
    </Part>
  );
}
