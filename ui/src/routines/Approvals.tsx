import { useState } from "react";
import { Button } from "../controls/Button";
import { ErrorNote } from "../controls/ErrorNote";
import { FormDialog } from "../controls/FormDialog";
import { NumberField } from "../controls/fields";
import { counted } from "../controls/formats";
import type { RoutineInfo } from "../generated/protocol";
import { useAttempt } from "../state/useAttempt";
import { Part } from "./parts";
import { askRoutines } from "./requests";
import { Steps } from "./Steps";

const MOST_CEILING = 1e9;

/** Whether a routine's consequential steps ask first. One that has none has no such part. */
export function Approvals({ routine: { name, outline, ceiling } }: { routine: RoutineInfo }) {
  const [draft, setDraft] = useState<{ ceiling: number | null }>();
  const allowing = useAttempt();
  const revoking = useAttempt();
  const steps = outline.steps.filter(({ consequence }) => consequence !== null);
  const asking = steps.filter(({ allowed }) => !allowed).length;
  const unasked = steps.length - asking;
  const close = () => setDraft(undefined);
  if (steps.length === 0) return null;

  return (
    <Part heading="Approvals">
      {asking > 0 && <p>Each run waits for you at {counted(asking, "step")} with consequences.</p>}
      {unasked > 0 && (
        <p>
          {counted(unasked, "step")} with consequences may run unasked,{" "}
          {ceiling === null ? "for any amount" : `up to ${ceiling.toLocaleString("en")}`}.
        </p>
      )}
      {revoking.error && <ErrorNote error={revoking.error} />}
      <div className="button-row">
        <Button onClick={() => setDraft({ ceiling })}>{asking > 0 ? "Let it run unasked" : "Change"}</Button>
        {unasked > 0 && (
          <Button tone="quiet" onClick={() => revoking.run(askRoutines({ type: "disallow", name }))}>
            Ask again
          </Button>
        )}
      </div>
      {draft && (
        <FormDialog
          heading="Let these steps run unasked?"
          lead={`This covers only these steps of this routine, on ${outline.sites.join(", ") || "its own sites"}.`}
          action="Allow"
          attempt={allowing}
          onSubmit={() => allowing.run(askRoutines({ type: "allow", name, ...draft }), close)}
          onClose={close}
        >
          <Steps steps={steps} />
          <NumberField
            label="Ceiling"
            hint="A step for a larger amount still asks."
            value={draft.ceiling}
            min={0}
            max={MOST_CEILING}
            step="any"
            empty={{ means: "None", onEmpty: () => setDraft({ ceiling: null }) }}
            onChange={(ceiling) => setDraft({ ceiling })}
          />
        </FormDialog>
      )}
    </Part>
  );
}
