import { FlaskConical, Play } from "lucide-react";
import { useState } from "react";
import { Button } from "../controls/Button";
import { FormDialog } from "../controls/FormDialog";
import type { RoutineInfo } from "../generated/protocol";
import { notify } from "../state/actions";
import { useAttempt } from "../state/useAttempt";
import { runRoutine, type Values } from "./requests";
import { ValueFields } from "./ValueFields";

interface RunButtonProps {
  routine: RoutineInfo;
  dry?: boolean;
  tone?: "primary";
}

const DRY = "A dry run stops before the first step that has consequences.";

/** Asks for the parameters first, if there are any. */
export function RunButton({ routine: { name, outline, fault }, dry = false, tone }: RunButtonProps) {
  const [values, setValues] = useState<Values>();
  const starting = useAttempt();
  const action = dry ? "Dry run" : "Run";

  function press() {
    starting.reset();
    if (outline.parameters.length > 0) setValues({});
    else starting.run(runRoutine(name, {}, dry).catch(notify));
  }

  return (
    <>
      <Button
        tone={tone}
        icon={dry ? FlaskConical : Play}
        aria-label={`${action} ${name}`}
        title={dry ? DRY : undefined}
        disabled={fault !== null}
        busy={starting.busy}
        onClick={press}
      >
        {action}
      </Button>
      {values && (
        <FormDialog
          heading={`${dry ? "Dry run of" : "Run"} “${name}”`}
          lead={dry ? DRY : "These values are for this run only."}
          action={action}
          attempt={starting}
          onSubmit={() => starting.run(runRoutine(name, values, dry))}
          onClose={() => setValues(undefined)}
        >
          <ValueFields parameters={outline.parameters} values={values} onChange={setValues} />
        </FormDialog>
      )}
    </>
  );
}
