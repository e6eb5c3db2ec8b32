import { AppWindow, Eye, Folder, type LucideIcon, PanelRightClose } from "lucide-react";
import { Tabs } from "radix-ui";
import { BrowserPicker } from "../browser/BrowserPicker";
import { LiveControls, LiveView } from "../browser/LiveView";
import { IconButton } from "../controls/Button";
import { Explorer } from "../files/Explorer";
import { FilePreview } from "../files/FilePreview";
import type { ThreadId } from "../generated/protocol";
import { isOpen } from "../state/browsers";
import { hideSide, type SideView, showSide, useShownBrowser } from "../state/side";
import { useMirror, useSession } from "../state/stores";
import { COMPOSER_ID, focusField } from "./focus";
import { keysFor } from "./shortcuts";
import "./SidePanel.css";

const VIEWS: Record<SideView, { tab: string; label: string; icon: LucideIcon }> = {
  browser: { tab: "Browser", label: "Live browser", icon: AppWindow },
  files: { tab: "Files", label: "Files", icon: Folder },
  preview: { tab: "Preview", label: "File preview", icon: Eye },
};

export function SidePanel({ thread, view }: { thread: ThreadId; view: SideView }) {
  const shown = useShownBrowser(thread);
  const browser = useMirror((mirror) => mirror.browsers[shown]);
  const running = useMirror((mirror) => mirror.threads[thread]?.activity === "running");
  const path = useSession((session) => session.sides[thread]?.path);
  const { label } = VIEWS[view];

  function hide() {
    hideSide(thread);
    focusField(COMPOSER_ID);
  }

  return (
    <Tabs.Root asChild value={view} onValueChange={(chosen) => showSide(thread, chosen as SideView)}>
      <section className="side-panel" aria-label={label}>
        <header className="panel-header">
          <Tabs.List className="side-tabs" aria-label="Views">
            {isOpen(browser) && <Tab view="browser" live={running && browser?.driver === "agent"} />}
            <Tab view="files" />
            {path !== undefined && <Tab view="preview" />}
          </Tabs.List>
          {view === "browser" && browser && <LiveControls thread={shown} browser={browser} />}
          <IconButton
            label={`Hide the ${label.toLowerCase()}`}
            icon={PanelRightClose}
            keys={keysFor("side")}
            onClick={hide}
          />
        </header>
        <Tabs.Content value={view} className="side-body" tabIndex={-1}>
          {view === "browser" && <BrowserPicker thread={thread} shown={shown} />}
          {view === "browser" && browser && <LiveView key={shown} thread={shown} browser={browser} />}
          {view === "files" && <Explorer thread={thread} current={path} />}
          {view === "preview" && path !== undefined && <FilePreview key={path} thread={thread} path={path} />}
        </Tabs.Content>
      </section>
    </Tabs.Root>
  );
}

function Tab({ view, live }: { view: SideView; live?: boolean }) {
  const { tab, icon: Icon } = VIEWS[view];
  return (
    <Tabs.Trigger value={view} aria-label={tab} title={tab}>
      {live ? <i className="live-dot" /> : <Icon />} <span>{tab}</span>
    </Tabs.Trigger>
  );
}
