import { Globe, PanelRightClose, X } from "lucide-react";
import { IconButton } from "../controls/Button";
import { CopyButton } from "../controls/CopyButton";
import { Spinner } from "../controls/Spinner";
import type { Activity, BrowserState, Highlight, ThreadId } from "../generated/protocol";
import { keysFor } from "../shell/shortcuts";
import { perform, setLiveView } from "../state/actions";
import { useMirror } from "../state/stores";
import { useFrames } from "./useFrames";
import "./LiveView.css";

const CAPTIONS: Record<Activity, string> = {
  running: "Errand is working. Send a message to steer it.",
  waiting: "Paused until you answer in the chat.",
  idle: "The page stays open for your next message.",
};

export function LiveView({ thread, browser }: { thread: ThreadId; browser: BrowserState }) {
  const activity = useMirror((mirror) => mirror.threads[thread]?.activity ?? "idle");
  const { canvas, painted } = useFrames(thread);
  const url = browser.tabs.find((tab) => tab.active)?.url ?? "";

  return (
    <section className="live-view" aria-label="Live browser">
      <header className="panel-header">
        <span className="live-dot" data-activity={activity} />
        <h2>Live browser</h2>
        <IconButton
          label="Hide the live browser"
          icon={PanelRightClose}
          keys={keysFor("liveView")}
          onClick={() => setLiveView(thread, "hidden")}
        />
        <IconButton label="Close the browser" icon={X} onClick={() => perform({ type: "close_browser", thread })} />
      </header>
      <div className="live-stage">
        <div className="live-window">
          <ul className="live-tabs" aria-label="Tabs">
            {browser.tabs.map((tab, index) => (
              // biome-ignore lint/suspicious/noArrayIndexKey: a tab is known only by its place.
              <li key={index} aria-current={tab.active} title={tab.title}>
                {tab.loading ? <Spinner /> : <Globe />}
                <bdi className="truncate">{tab.title || tab.url || "New tab"}</bdi>
              </li>
            ))}
          </ul>
          <div className="live-address">
            <Address url={url} />
            <CopyButton label="Copy the address" text={url} />
          </div>
          <div className="live-page">
            <canvas ref={canvas} width={1280} height={800} role="img" aria-label="The page as Errand sees it" />
            {painted && browser.highlight && <Marker key={browser.highlight.action} {...browser.highlight} />}
            {!painted && (
              <p className="live-waiting">
                <Spinner /> Waiting for the page
              </p>
            )}
          </div>
        </div>
        <p className="live-caption">{CAPTIONS[activity]}</p>
      </div>
    </section>
  );
}

/** Sets the host apart, as it is what tells a site from its imitation. */
function Address({ url }: { url: string }) {
  const parsed = /^https?:/.test(url) && URL.canParse(url) ? new URL(url) : null;
  return (
    <p className="truncate" title={url}>
      {parsed?.protocol === "http:" && "http://"}
      {parsed && <strong>{parsed.host}</strong>}
      {parsed ? parsed.pathname + parsed.search + parsed.hash : url}
    </p>
  );
}

function Marker({ x, y, width, height }: Highlight) {
  const percent = (fraction: number) => `${fraction * 100}%`;
  const box = { left: percent(x), top: percent(y), width: percent(width), height: percent(height) };
  return <div className="live-highlight" style={box} />;
}
