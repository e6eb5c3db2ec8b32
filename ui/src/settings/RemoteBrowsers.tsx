import { CircleCheck, Plus } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Button } from "../controls/Button";
import { ErrorNote } from "../controls/ErrorNote";
import { LinesField, TextField } from "../controls/fields";
import type { BrowserSettings, Guarded, Keep, SettingsView } from "../generated/protocol";
import { execute } from "../host/commands";
import { useAttempt } from "../state/useAttempt";
import { GuardedField, UNSET } from "./GuardedField";
import { overriddenBy } from "./overrides";
import { SelectRow } from "./SelectRow";
import "./RemoteBrowsers.css";

interface Props {
  view: SettingsView;
  browser: BrowserSettings;
  set: (part: Partial<BrowserSettings>) => void;
}

const KEEPS: [Keep, string][] = [
  ["nothing", "Nothing"],
  ["sign-ins", "Its sign-ins"],
  ["tab", "Sign-ins and tab"],
];
const KEEP_HINTS: Record<Keep, string> = {
  nothing: "Each thread gets a private window there.",
  "sign-ins": "Errand opens tabs beside yours, and acts as you wherever you are signed in.",
  tab: "Errand works in the tab that is in front, as you, and leaves it open.",
};

export function RunningBrowsers({ view, browser, set }: Props) {
  const lockedBy = overriddenBy(view, "ERRAND_CDP");
  const remotes = browser.remotes.length > 0 ? browser.remotes : [UNSET];
  const replace = (index: number, remote: Guarded) =>
    set({ remotes: remotes.map((old, at) => (at === index ? remote : old)) });
  return (
    <>
      {remotes.map((remote, index) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: rows are only added at the end, and emptied in place
        <div key={index} className="remote-browser">
          <GuardedField
            label={index === 0 ? "Address" : `Address ${index + 1}`}
            hint={index === 0 ? "Of its debugging port or WebSocket. A token in it goes to your keyring." : ""}
            placeholder="http://localhost:9222"
            lockedBy={lockedBy}
            whenKept="Its token or headers are in your system keyring."
            value={remote}
            onChange={(changed) => replace(index, changed)}
          />
          {!remote.kept && !lockedBy && (
            <details>
              <summary>Headers</summary>
              <LinesField
                label={index === 0 ? "Headers to send" : `Headers to send to address ${index + 1}`}
                hint="One a line. They go to your keyring."
                placeholder="Authorization: Bearer …"
                rows={2}
                lines={remote.headers}
                onChange={(headers) => replace(index, { ...remote, headers })}
              />
            </details>
          )}
        </div>
      ))}
      <Trial key={JSON.stringify(remotes)} browser={browser} ready={remotes.some(({ text }) => text.trim())}>
        {!lockedBy && (
          <Button icon={Plus} onClick={() => set({ remotes: [...remotes, UNSET] })}>
            Add a browser
          </Button>
        )}
      </Trial>
      <div>
        <SelectRow
          label="What Errand uses of it"
          hint={KEEP_HINTS[browser.keep]}
          lockedBy={overriddenBy(view, "ERRAND_CDP_KEEP")}
          value={browser.keep}
          options={KEEPS}
          onChange={(keep) => set({ keep })}
        />
      </div>
    </>
  );
}

export function Browserbase({ view, browser, set }: Props) {
  const projectOverride = overriddenBy(view, "BROWSERBASE_PROJECT_ID");
  return (
    <>
      <GuardedField
        label="Browserbase key"
        type="password"
        hint="It goes to your system keyring."
        lockedBy={overriddenBy(view, "BROWSERBASE_API_KEY")}
        whenKept="It is in your system keyring."
        value={browser.browserbase_key}
        onChange={(browserbase_key) => set({ browserbase_key })}
      />
      <TextField
        label="Project ID"
        hint={projectOverride ?? "Leave it empty to use the key’s own project."}
        disabled={Boolean(projectOverride)}
        value={browser.browserbase_project}
        onChange={({ target }) => set({ browserbase_project: target.value })}
      />
      <Trial key={browser.browserbase_key.text + browser.browserbase_project} browser={browser} ready />
    </>
  );
}

function Trial({ browser, ready, children }: { browser: BrowserSettings; ready: boolean; children?: ReactNode }) {
  const { run, busy, status, error } = useAttempt();
  const [found, setFound] = useState<string[]>([]);
  const test = () => run(execute({ type: "test_browsers", settings: browser }), setFound);
  return (
    <>
      <div className="button-row">
        {children}
        <Button busy={busy} disabled={!ready} onClick={test}>
          Try to connect
        </Button>
        <p className="success" role="status">
          {status === "succeeded" && (
            <>
              <CircleCheck /> {found.length > 1 ? `All ${found.length} answered.` : found[0]}
            </>
          )}
        </p>
      </div>
      {error && <ErrorNote error={error} />}
    </>
  );
}
