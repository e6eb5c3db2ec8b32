import { Popover } from "radix-ui";
import { type ReactNode, useEffect, useState } from "react";
import { Button } from "../controls/Button";
import { PRICE_ID } from "../shell/focus";
import { openSettings } from "../state/actions";
import { clock, dollars, type Spending, tokensOf } from "./spending";
import "./Meter.css";

const compact = new Intl.NumberFormat("en", { notation: "compact", maximumFractionDigits: 1 });
const exact = new Intl.NumberFormat("en");

/** What the latest run has taken, against its limits. The time goes on only while it is `working`. */
export function Meter({ run, thread, working }: Spending & { working: boolean }) {
  const { steps, limits, routine, input_tokens, cached_tokens, output_tokens } = run;
  const workedMs = run.workedMs + useTimeSince(working ? run.workingSince : undefined);
  const counted = tokensOf(run) > 0;
  const brief = [
    routine && (routine === "alone" ? "Routine, no model" : "Routine, with a model"),
    limits && !routine ? `${steps}/${limits.steps} steps` : `${steps} ${steps === 1 ? "step" : "steps"}`,
    clock(workedMs),
    counted && `${compact.format(tokensOf(run))} tokens`,
    counted && (run.unpriced ? "Cost unknown" : dollars(run.cost)),
  ]
    .filter(Boolean)
    .join(" · ");

  if (routine === "alone") return <p className="meter truncate">{brief}</p>;
  return (
    <Popover.Root>
      <Popover.Trigger className="meter truncate" title="What this run has taken">
        {brief}
      </Popover.Trigger>
      <Popover.Portal>
        <Popover.Content className="meter-detail floating" aria-label="This run" align="start" sideOffset={8}>
          <h3>This run</h3>
          <dl>
            <Gauge name="Steps" used={steps} limit={routine ? undefined : limits?.steps} format={exact.format} />
            <Gauge name="Time at work" used={workedMs} limit={limits && limits.minutes * 60_000} format={clock} />
            {run.unpriced || !counted ? (
              <Figure name="Cost" value="Unknown" />
            ) : (
              <Gauge name="Cost" used={run.cost} limit={limits?.cost ?? undefined} format={dollars} />
            )}
            <Figure
              name="Tokens read"
              value={`${exact.format(input_tokens)} (${exact.format(cached_tokens)} cached)`}
            />
            <Figure name="Tokens written" value={exact.format(output_tokens)} />
            {tokensOf(thread) > tokensOf(run) && (
              <Figure
                name="Whole thread"
                value={`${compact.format(tokensOf(thread))} tokens${thread.unpriced ? "" : ` · ${dollars(thread.cost)}`}`}
              />
            )}
          </dl>
          <div className="button-row">
            <Popover.Close asChild>
              <Button onClick={() => openSettings("runs")}>Change the limits</Button>
            </Popover.Close>
            <Popover.Close asChild>
              <Button onClick={() => openSettings("model", PRICE_ID)}>Set the price</Button>
            </Popover.Close>
          </div>
        </Popover.Content>
      </Popover.Portal>
    </Popover.Root>
  );
}

interface GaugeProps {
  name: string;
  used: number;
  limit?: number;
  format: (amount: number) => string;
}

function Gauge({ name, used, limit, format }: GaugeProps) {
  if (!limit) return <Figure name={name} value={format(used)} />;
  return (
    <Figure name={name} value={`${format(used)} of ${format(limit)}`}>
      <progress aria-label={name} value={used} max={limit} />
    </Figure>
  );
}

function Figure({ name, value, children }: { name: string; value: string; children?: ReactNode }) {
  return (
    <div>
      <dt>{name}</dt>
      <dd>{value}</dd>
      {children && <dd className="meter-bar">{children}</dd>}
    </div>
  );
}

function useTimeSince(start: number | undefined): number {
  const [now, setNow] = useState(Date.now);
  const ticking = start !== undefined;
  useEffect(() => {
    if (!ticking) return;
    const timer = setInterval(() => setNow(Date.now()), 1000);
    return () => clearInterval(timer);
  }, [ticking]);
  return ticking ? Math.max(0, now - start) : 0;
}
