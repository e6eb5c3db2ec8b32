import { NumberField, SwitchField, TextField } from "../controls/fields";
import type { BrowserSettings, BrowserSource } from "../generated/protocol";
import { BrowserDownload } from "./BrowserDownload";
import { overriddenBy } from "./overrides";
import { Browserbase, RunningBrowsers } from "./RemoteBrowsers";
import { SelectRow } from "./SelectRow";
import type { SectionProps } from "./section";

const SOURCES: [BrowserSource, string][] = [
  ["own", "Errand’s own"],
  ["running", "A running one"],
  ["browserbase", "Browserbase"],
];
const SOURCE_HINTS: Record<BrowserSource, string> = {
  own: "Errand starts a browser on this computer, apart from yours.",
  running: "Your Chrome, or one in a container or on a grid. Subagents and batches spread over several.",
  browserbase: "A paid service. Each run gets a session, which is released when it ends.",
};
/** Where a download puts the program. */
const DOWNLOADED = /\/browser\/[\d.]+\/chrome-/;

export function BrowserSection({ view, draft: { browser }, change }: SectionProps) {
  const set = (part: Partial<BrowserSettings>) => change({ browser: { ...browser, ...part } });
  const override = overriddenBy(view, "ERRAND_CHROMIUM");
  const isOwn = browser.source === "own";
  return (
    <>
      <h3>Browser</h3>
      <div>
        <SelectRow
          label="Which browser"
          hint={SOURCE_HINTS[browser.source]}
          lockedBy={overriddenBy(view, "ERRAND_CDP")}
          value={browser.source}
          options={SOURCES}
          onChange={(source) => set({ source })}
        />
      </div>
      {browser.source === "running" && <RunningBrowsers view={view} browser={browser} set={set} />}
      {browser.source === "browserbase" && <Browserbase view={view} browser={browser} set={set} />}
      {isOwn && (view.browser_error || DOWNLOADED.test(view.browser ?? "")) && (
        <BrowserDownload missing={view.browser_error} onDone={(executable) => set({ executable })} />
      )}
      {isOwn && (
        <TextField
          label="Program"
          placeholder={view.browser ?? "The path to a browser"}
          hint={override ?? "Leave it empty to use the installed Chrome, Chromium, Edge or Brave."}
          disabled={Boolean(override)}
          value={browser.executable ?? ""}
          onChange={({ target }) => set({ executable: target.value || null })}
        />
      )}
      <div>
        {isOwn && (
          <>
            <SwitchField
              label="Visible window"
              hint="Opens the browser on your desktop as well as in the live view."
              checked={browser.visible}
              onChange={(visible) => set({ visible })}
            />
            <SwitchField
              label="Present as an ordinary Chrome"
              hint="Sites are not told that it is headless or automated. CAPTCHAs still go to you."
              checked={browser.ordinary}
              onChange={(ordinary) => set({ ordinary })}
            />
          </>
        )}
        <SwitchField
          label="Visual mode"
          hint="The model works from screenshots and coordinates only. It needs vision."
          checked={browser.visual_mode}
          onChange={(visual_mode) => set({ visual_mode })}
        />
        <NumberField
          label="Page width"
          unit="px"
          min={320}
          max={7680}
          value={browser.viewport_width}
          onChange={(viewport_width) => set({ viewport_width })}
        />
        <NumberField
          label="Page height"
          unit="px"
          min={240}
          max={4320}
          value={browser.viewport_height}
          onChange={(viewport_height) => set({ viewport_height })}
        />
        <NumberField
          label="Device scale"
          hint="At 2, pages are drawn as on a high-density screen."
          unit="×"
          min={0.5}
          max={4}
          step="any"
          value={browser.device_scale}
          onChange={(device_scale) => set({ device_scale })}
        />
        <NumberField
          label="Action timeout"
          hint="How long to wait for a control to become usable."
          unit="sec"
          min={1}
          max={600}
          value={browser.action_timeout_seconds}
          onChange={(action_timeout_seconds) => set({ action_timeout_seconds })}
        />
        <NumberField
          label="Page load timeout"
          unit="sec"
          min={1}
          max={600}
          value={browser.navigation_timeout_seconds}
          onChange={(navigation_timeout_seconds) => set({ navigation_timeout_seconds })}
        />
        <NumberField
          label="Close when idle for"
          hint="An unused browser is closed, once its kept sign-ins are saved."
          unit="min"
          min={1}
          max={10_000}
          step="any"
          value={browser.idle_minutes}
          onChange={(idle_minutes) => set({ idle_minutes })}
        />
      </div>
    </>
  );
}
