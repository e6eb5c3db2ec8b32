import { useMemo, useState } from "react";
import { Button } from "../../controls/Button";
import { ErrorNote } from "../../controls/ErrorNote";
import { Tag } from "../../controls/Tag";
import type { RoutineInfo, RoutineRun, Schedule } from "../../generated/protocol";
import { Part, ThreadLink } from "../parts";
import { useRuns } from "../requests";
import { RunState } from "../State";
import { labelOf, momentInWords, outputInWords, TRIGGERS, valuesInWords } from "../words";
import { Plot } from "./Plot";
import { seriesOf } from "./series";
import "./History.css";

const [AT_FIRST, PAGE] = [10, 100];

export function History({
  routine: { name, outline, fault },
  schedule,
}: {
  routine: RoutineInfo;
  schedule?: Schedule;
}) {
  const { value: runs, error } = useRuns(name);
  const [limit, setLimit] = useState(AT_FIRST);
  const [plotted, setPlotted] = useState<string>();
  const all = useMemo(() => seriesOf(runs ?? [], outline.parameters, schedule), [runs, outline, schedule]);
  const series = all.find(({ name }) => name === plotted) ?? all[0];
  const condition = schedule?.watch?.value === series?.name ? schedule?.watch?.condition : undefined;
  const choice = all.length > 1 && (
    <select
      className="plot-choice"
      aria-label="Value to plot"
      value={series?.name}
      onChange={({ target }) => setPlotted(target.value)}
    >
      {all.map(({ name }) => (
        <option key={name} value={name}>
          {labelOf(name)}
        </option>
      ))}
    </select>
  );

  return (
    <Part heading="History" aside={choice}>
      {error && <ErrorNote error={error} />}
      {series && <Plot series={series} threshold={condition && "number" in condition ? condition.number : undefined} />}
      {runs?.length === 0 && (
        <p className="hint">It has not run yet. {!fault && "Press Run, or Dry run to try it safely."}</p>
      )}
      <ol className="runs">
        {runs?.slice(0, limit).map((run) => (
          <Run key={run.thread} run={run} />
        ))}
      </ol>
      {runs && runs.length > limit && (
        <Button tone="quiet" onClick={() => setLimit(limit + PAGE)}>
          Show older runs
        </Button>
      )}
    </Part>
  );
}

function Run({ run }: { run: RoutineRun }) {
  const { thread, launch, started_at, error, result } = run;
  const moment = momentInWords(started_at);
  return (
    <li>
      <RunState run={run} />
      <div>
        <p>
          {labelOf(moment)} {launch.trigger !== "person" && <Tag>{TRIGGERS[launch.trigger]}</Tag>}{" "}
          {launch.dry_run && <Tag>Dry run</Tag>} {result.repaired && <Tag tone="accent">Repaired</Tag>}
        </p>
        <p className="run-output">{error?.cause ?? outputInWords(result)}</p>
        <p className="hint truncate">{valuesInWords(launch.values)}</p>
      </div>
      <ThreadLink thread={thread} label={`Open the run of ${moment}`}>
        Open
      </ThreadLink>
    </li>
  );
}
