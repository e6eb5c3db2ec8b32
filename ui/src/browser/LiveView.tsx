import { Cloud, ExternalLink, Hand, X } from "lucide-react";
import { Banner } from "../controls/Banner";
import { IconButton } from "../controls/Button";
import { ErrorNote } from "../controls/ErrorNote";
import { Spinner } from "../controls/Spinner";
import type { Activity, BrowserState, Highlight, ThreadId } from "../generated/protocol";
import { HAND_BACK_ID } from "../shell/focus";
import { perform } from "../state/actions";
import { threadOf } from "../state/browsers";
import { useMirror } from "../state/stores";
import { DriverButton } from "./DriverButton";
import { DropdownList } from "./DropdownList";
import { LEAVE_KEYS } from "./inputs";
import { PageDialogBox } from "./PageDialogBox";
import { PageSurface } from "./PageSurface";
import { SignInOffer } from "./SignInOffer";
import { AddressBar, TabStrip } from "./Toolbar";
import { useFrames } from "./useFrames";
import { usePageInput } from "./usePageInput";
import "./LiveView.css";
import "./overlays.css";

const CAPTIONS: Record<Activity, string> = {
  running: "Errand is working. Send a message to steer it.",
  waiting: "Paused until you answer in the chat.",
  idle: "The page stays open for a while, for your next message.",
};

interface LiveViewProps {
  /** Names the browser, which may be a subagent's. */
  thread: ThreadId;
  browser: BrowserState;
}

export function LiveView({ thread, browser }: LiveViewProps) {
  const activity = useMirror((mirror) => mirror.threads[threadOf(thread)]?.activity ?? "idle");
  const isRoutine = useMirror((mirror) => Boolean(mirror.threads[threadOf(thread)]?.routine));
  const caption = isRoutine && activity === "running" ? "Errand is working." : CAPTIONS[activity];
  const { driver, sign_in_offer, remote } = browser;

  return (
    <div className="live-view" data-driver={driver}>
      <div className="live-stage">
        {driver === "real_window" ? (
          <InRealWindow thread={thread} />
        ) : (
          <div className="live-centre">
            {driver === "person" && (
              <Banner icon={Hand} tone="accent" text={IN_CONTROL}>
                <DriverButton id={HAND_BACK_ID} thread={thread} to="agent" tone="primary" />
              </Banner>
            )}
            <BrowserWindow thread={thread} browser={browser} />
            <div className="live-caption">
              <p>{driver === "person" ? `Keys go to the page. ${LEAVE_KEYS} leaves it.` : caption}</p>
              {remote ? (
                <p className="live-remote">
                  <Cloud /> Remote browser: {remote}
                </p>
              ) : (
                <DriverButton thread={thread} to="real_window" tone="quiet" />
              )}
            </div>
          </div>
        )}
      </div>
      {sign_in_offer && (
        <div className="live-offer">
          <SignInOffer key={sign_in_offer} thread={thread} site={sign_in_offer} />
        </div>
      )}
    </div>
  );
}

/** The browser's buttons in the header of the panel. */
export function LiveControls({ thread, browser: { driver } }: LiveViewProps) {
  return (
    <>
      {driver === "agent" && <DriverButton thread={thread} to="person" />}
      <IconButton label="Close the browser" icon={X} onClick={() => perform({ type: "close_browser", thread })} />
    </>
  );
}

const IN_CONTROL = (
  <>
    <strong>You are in control.</strong> Errand is paused and nothing you type is recorded.
  </>
);

function BrowserWindow({ thread, browser: { tabs, highlight, driver, dialog } }: LiveViewProps) {
  const inControl = driver === "person";
  const { canvas, painted } = useFrames(thread);
  const { send, dropdown, closeDropdown, error } = usePageInput(thread, inControl);

  return (
    <div className="live-window">
      <TabStrip tabs={tabs} send={inControl ? send : undefined} />
      <AddressBar url={tabs.find((tab) => tab.active)?.url ?? ""} send={inControl ? send : undefined} />
      <div className="live-page">
        <canvas ref={canvas} width={1280} height={800} role="img" aria-label="The page as Errand sees it" />
        {painted && highlight && !inControl && <Marker key={highlight.action} {...highlight} />}
        {!painted && (
          <p className="live-waiting">
            <Spinner /> Waiting for the page
          </p>
        )}
        {inControl && <PageSurface send={send} />}
        {dropdown && (
          <DropdownList
            dropdown={dropdown}
            onChoose={(index) => send({ type: "choose", index })}
            onClose={closeDropdown}
          />
        )}
        {inControl && dialog && <PageDialogBox key={dialog.kind + dialog.message} dialog={dialog} send={send} />}
        {inControl && error && <ErrorNote error={error} />}
      </div>
    </div>
  );
}

function InRealWindow({ thread }: { thread: ThreadId }) {
  return (
    <div className="live-elsewhere">
      <ExternalLink />
      <h3>Sign in using the window that just opened</h3>
      <p>
        Closing that window, or pressing Hand back, brings the sign-in back here. Errand is paused and nothing you type
        is recorded.
      </p>
      <DriverButton thread={thread} to="agent" tone="primary" />
    </div>
  );
}

function Marker({ x, y, width, height }: Highlight) {
  const percent = (fraction: number) => `${fraction * 100}%`;
  const box = { left: percent(x), top: percent(y), width: percent(width), height: percent(height) };
  return <div className="live-highlight" style={box} />;
}
