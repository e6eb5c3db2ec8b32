import { CircleAlert, CirclePause, CircleStop, Hand, Play, RotateCw, Route, Settings } from "lucide-react";
import { Banner } from "../controls/Banner";
import { Button } from "../controls/Button";
import { ErrorNote } from "../controls/ErrorNote";
import type { ErrorCode, ThreadId } from "../generated/protocol";
import { openRoutines, openSettings, perform } from "../state/actions";
import { optionsOf } from "../state/modes";
import type { SettingsSection } from "../state/stores";
import type { EndingRow } from "./rows";
import "./Ending.css";

/** Where the settings can mend a failure. */
const MENDED_IN: Partial<Record<ErrorCode, SettingsSection>> = {
  not_configured: "model",
  model_auth: "model",
  model_unreachable: "model",
  model_timeout: "model",
  model_rejected: "model",
  context_overflow: "model",
  keyring: "model",
  no_browser: "browser",
  browser_failed: "browser",
};

const ICONS = { failed: CircleAlert, stopped: CircleStop, limited: CirclePause };

/** Only the `current` ending, with nothing after it, offers a way on. Earlier ones shrink to a line. */
export function Ending({
  thread,
  status,
  error,
  routine,
  current,
}: EndingRow & { thread: ThreadId; current: boolean }) {
  const carryOn = () => perform({ type: "continue", thread, model: optionsOf(thread).model });
  const section = error && MENDED_IN[error.code];
  const Icon = ICONS[status];
  const toSettings = section && (
    <Button icon={Settings} onClick={() => openSettings(section)}>
      Open settings
    </Button>
  );

  if (current && routine) {
    const waysOn = (
      <>
        {routine.deeds === 0 && (
          <Button icon={RotateCw} onClick={carryOn}>
            Run again from the start
          </Button>
        )}
        <Button icon={Route} onClick={() => openRoutines({ routine: routine.name })}>
          Open the routine
        </Button>
        {toSettings}
        {routine.deeds > 0 && (
          <p className="hint">It had begun a step with consequences. Check the site before you run it again.</p>
        )}
      </>
    );
    if (status === "failed" && error) return <ErrorNote error={error}>{waysOn}</ErrorNote>;
    return (
      <Banner icon={Icon} text={error?.cause ?? "Stopped."}>
        {waysOn}
      </Banner>
    );
  }
  if (current && error && (status === "limited" || error.code === "interrupted")) {
    const text = (
      <>
        <strong>Paused.</strong> {error.cause}
      </>
    );
    return (
      <Banner icon={CirclePause} text={text}>
        <Button tone="primary" icon={Play} onClick={carryOn}>
          Continue
        </Button>
        {status === "limited" && (
          <Button tone="quiet" onClick={() => openSettings("runs")}>
            Change the limits
          </Button>
        )}
      </Banner>
    );
  }
  if (current && status === "failed" && error) {
    return (
      <ErrorNote error={error}>
        <Button icon={RotateCw} onClick={carryOn}>
          Try again
        </Button>
        {toSettings}
      </ErrorNote>
    );
  }
  return (
    <div className="ending">
      <Icon />
      <p>
        {error?.cause ?? "Stopped."} {current && error?.next_step}
      </p>
      {current && (
        <Button icon={Play} onClick={carryOn}>
          Continue
        </Button>
      )}
    </div>
  );
}

export function HandedBack() {
  return (
    <p className="ending">
      <Hand /> You took over the browser and handed it back
    </p>
  );
}
