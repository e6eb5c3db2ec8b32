// One batch: what starting it approves, how far it is, and its rows.

import { ExternalLink, FolderOpen, Pause, Play, ShieldCheck, Trash2 } from "lucide-react";
import { useMemo, useState } from "react";
import { Button, IconButton } from "../../controls/Button";
import { ConfirmDialog } from "../../controls/ConfirmDialog";
import { ErrorNote } from "../../controls/ErrorNote";
import { counted } from "../../controls/formats";
import type { Batch, RowState } from "../../generated/protocol";
import { openResults, showResults } from "../../host/files";
import { openRoutines } from "../../state/actions";
import { useAttempt } from "../../state/useAttempt";
import { Page, Unread } from "../parts";
import { askBatch, useBatch } from "../requests";
import { Sentence } from "../Sentence";
import { STATES } from "../State";
import { labelOf } from "../words";
import { RowTable } from "./RowTable";
import { type Tally, tallyInWords, tallyOf } from "./tally";
import "./BatchPage.css";

const AT_ONCE = [1, 2, 3, 4, 5, 6, 7, 8];

export function BatchPage({ name, id }: { name: string; id: string }) {
  const { value: batch, error } = useBatch(id);
  const [discarding, setDiscarding] = useState(false);
  const { run, error: failure } = useAttempt();
  const actions = batch && (
    <>
      {batch.results && (
        <>
          <Button icon={ExternalLink} title={batch.results} onClick={() => run(openResults(id))}>
            Open the results
          </Button>
          <IconButton label="Show the results in their folder" icon={FolderOpen} onClick={() => run(showResults(id))} />
        </>
      )}
      {!batch.running && <IconButton label="Discard this batch" icon={Trash2} onClick={() => setDiscarding(true)} />}
    </>
  );

  return (
    <Page
      title={batch?.file ?? "Batch"}
      above={[
        ["Routines", {}],
        [name, { routine: name }],
      ]}
      actions={actions}
    >
      {batch ? (
        <div className="batch">
          {failure && <ErrorNote error={failure} />}
          <Rows batch={batch} />
        </div>
      ) : (
        <Unread error={error} />
      )}
      {discarding && (
        <ConfirmDialog
          question="Discard this batch?"
          action="Discard"
          onConfirm={() => askBatch({ type: "discard", id }).then(() => openRoutines({ routine: name }))}
          onClose={() => setDiscarding(false)}
        >
          Errand forgets which rows are done, so choosing the same file again would run them all.
        </ConfirmDialog>
      )}
    </Page>
  );
}

function Rows({ batch }: { batch: Batch }) {
  const { id, rows, running, approves } = batch;
  const [unticked, setUnticked] = useState<ReadonlySet<number>>(new Set());
  const [atOnce, setAtOnce] = useState(3);
  const [filter, setFilter] = useState<RowState>();
  const [pausing, setPausing] = useState(false);
  const { run, busy, error } = useAttempt();
  const tally = useMemo(() => tallyOf(batch), [batch]);
  const only = filter && tally.counts[filter] > 0 ? filter : undefined;
  const shown = useMemo(() => (only ? rows.filter(({ state }) => state === only) : rows), [rows, only]);
  const ticked = rows.filter(({ number, state }) => state === "waiting" && !unticked.has(number));
  const choosing = tally.phase === "new" || tally.phase === "paused";
  const deed = tally.phase === "new" ? "run" : "resume";
  const verb = approves.length > 0 ? `Approve and ${deed}` : labelOf(deed);

  function start() {
    setPausing(false);
    run(askBatch({ type: "start", id, rows: ticked.map(({ number }) => number), at_once: atOnce }));
  }

  return (
    <>
      {choosing && approves.length > 0 && (
        <section className="batch-approves" aria-label="What you approve">
          <h2>
            <ShieldCheck /> For each ticked row, you approve
          </h2>
          <ul>
            {[...new Set(approves)].map((sentence) => (
              <li key={sentence}>
                <Sentence text={sentence} />
              </li>
            ))}
          </ul>
        </section>
      )}
      <div className="batch-bar">
        <div role="status">
          <strong>{tallyInWords(tally)}</strong>
          <p className="hint">{running && pausing ? "Pausing once the rows under way have ended." : nextStep(tally)}</p>
        </div>
        {choosing && (
          <label>
            At once
            <select className="input" value={atOnce} onChange={({ target }) => setAtOnce(Number(target.value))}>
              {AT_ONCE.map((count) => (
                <option key={count}>{count}</option>
              ))}
            </select>
          </label>
        )}
        {tally.phase !== "finished" && (
          <Button
            tone={running ? "plain" : "primary"}
            icon={running ? Pause : Play}
            busy={busy || (running && pausing)}
            disabled={tally.phase === "new" && ticked.length === 0}
            onClick={running ? () => run(askBatch({ type: "pause", id }), () => setPausing(true)) : start}
          >
            {running ? "Pause" : `${verb} ${counted(ticked.length, "row")}`}
          </Button>
        )}
      </div>
      {error && <ErrorNote error={error} />}
      {tally.phase !== "new" && (
        <>
          <progress aria-label="Rows ended" value={tally.ended} max={tally.total || 1} />
          <Filters tally={tally} only={only} onChange={setFilter} />
        </>
      )}
      <RowTable
        key={only}
        columns={batch.columns}
        rows={shown}
        unticked={choosing ? unticked : undefined}
        onUntick={setUnticked}
      />
    </>
  );
}

function nextStep({ phase, counts }: Tally): string {
  if (counts.needs_person > 0) return "A row has a question for you. Open its thread to answer.";
  if (phase === "running") return "You can leave this page. The batch goes on while Errand runs.";
  if (phase === "new") return "Rows that you untick are skipped.";
  if (phase === "paused") return "No row runs twice. Rows that you untick are skipped.";
  if (counts.unknown > 0) return "An unknown row was cut off and may have gone through. Check it on the site.";
  return counts.failed > 0 ? "Open a failed row’s thread to see where it stopped." : "The results sheet has every row.";
}

function Filters({ tally, only, onChange }: { tally: Tally; only?: RowState; onChange: (only?: RowState) => void }) {
  const counts = (Object.entries(tally.counts) as [RowState, number][]).filter(([, count]) => count > 0);
  return (
    <fieldset className="batch-filters" aria-label="Rows to show">
      <button type="button" aria-pressed={!only} onClick={() => onChange(undefined)}>
        All
      </button>
      {counts.map(([state, count]) => (
        <button key={state} type="button" aria-pressed={only === state} onClick={() => onChange(state)}>
          {STATES[state].name} <span>{count.toLocaleString("en")}</span>
        </button>
      ))}
    </fieldset>
  );
}
