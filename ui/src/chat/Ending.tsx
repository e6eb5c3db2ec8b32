import { CircleAlert, CirclePause, CircleStop, Play, RotateCw, Settings } from "lucide-react";
import { Button } from "../controls/Button";
import { ErrorNote } from "../controls/ErrorNote";
import type { ErrorCode, ThreadId } from "../generated/protocol";
import { openSettings, perform } from "../state/actions";
import type { SettingsSection } from "../state/stores";
import type { EndingRow } from "./transcript";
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
  limit: "agent",
};

const ICONS = { failed: CircleAlert, stopped: CircleStop, limited: CirclePause };

/** Only the `current` ending, with nothing after it, offers a way on. Earlier ones shrink to a line. */
export function Ending({ thread, status, error, current }: EndingRow & { thread: ThreadId; current: boolean }) {
  const carryOn = () => perform({ type: "continue", thread });
  const section = error && MENDED_IN[error.code];
  const Icon = ICONS[status];

  if (current && status === "failed" && error && error.code !== "interrupted") {
    return (
      <ErrorNote error={error}>
        <Button icon={RotateCw} onClick={carryOn}>
          Try again
        </Button>
        {section && (
          <Button icon={Settings} onClick={() => openSettings(section)}>
            Open settings
          </Button>
        )}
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
