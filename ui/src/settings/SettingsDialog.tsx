import {
  Brain,
  Cpu,
  Folder,
  Gauge,
  Globe,
  GraduationCap,
  KeyRound,
  ListChecks,
  type LucideIcon,
  Network,
  Plug,
  Search,
  ShieldCheck,
  SunMoon,
  Wrench,
} from "lucide-react";
import { Tabs } from "radix-ui";
import { type FormEvent, type ReactNode, type SubmitEvent, useEffect, useLayoutEffect, useRef, useState } from "react";
import { flushSync } from "react-dom";
import { Button } from "../controls/Button";
import { Dialog } from "../controls/Dialog";
import { ErrorNote } from "../controls/ErrorNote";
import type { SettingsView } from "../generated/protocol";
import { LoginsSection } from "../logins/LoginsSection";
import { MemorySection } from "../memory/MemorySection";
import { SearchSection } from "../search/SearchSection";
import { ServersSection } from "../servers/ServersSection";
import { showTheme } from "../shell/useTheme";
import { SkillsSection } from "../skills/SkillsSection";
import { saveSettings } from "../state/actions";
import { type SettingsSection, useSession } from "../state/stores";
import { useAttempt } from "../state/useAttempt";
import { AppearanceSection } from "./AppearanceSection";
import { ApprovalsSection } from "./ApprovalsSection";
import { BrowserSection } from "./BrowserSection";
import { savedConnection, withConnection } from "./Connection";
import { FilesSection } from "./FilesSection";
import { ModelSection } from "./ModelSection";
import { ProxySection } from "./ProxySection";
import { RunsSection } from "./RunsSection";
import { SitesSection } from "./SitesSection";
import { tidied } from "./safety";
import type { SectionProps } from "./section";
import { ToolsSection } from "./ToolsSection";
import "./SettingsDialog.css";

interface Section {
  id: SettingsSection | "proxy";
  name: string;
  icon: LucideIcon;
  /** Edits the draft that Save stores. */
  Body?: (props: SectionProps) => ReactNode;
  /** Makes its changes at once. */
  Direct?: () => ReactNode;
}

const SECTIONS: Section[] = [
  { id: "model", name: "Model", icon: Cpu, Body: ModelSection },
  { id: "logins", name: "Logins", icon: KeyRound, Direct: LoginsSection },
  { id: "agent", name: "Approvals", icon: ShieldCheck, Body: ApprovalsSection },
  { id: "runs", name: "Runs", icon: Gauge, Body: RunsSection },
  { id: "sites", name: "Sites", icon: ListChecks, Body: SitesSection },
  { id: "browser", name: "Browser", icon: Globe, Body: BrowserSection },
  { id: "proxy", name: "Proxy", icon: Network, Body: ProxySection },
  { id: "search", name: "Search", icon: Search, Body: SearchSection },
  { id: "files", name: "Files", icon: Folder, Body: FilesSection },
  { id: "memory", name: "Memory", icon: Brain, Body: MemorySection },
  { id: "skills", name: "Skills", icon: GraduationCap, Direct: SkillsSection },
  { id: "servers", name: "MCP servers", icon: Plug, Direct: ServersSection },
  { id: "tools", name: "Tools", icon: Wrench, Body: ToolsSection },
  { id: "appearance", name: "Appearance", icon: SunMoon, Body: AppearanceSection },
];

const FORM_ID = "settings-form";

const close = () => useSession.setState({ settingsSection: null });

export function SettingsDialog({ view, initialSection }: { view: SettingsView; initialSection: SettingsSection }) {
  const [section, setSection] = useState<string>(initialSection);
  const [draft, setDraft] = useState(view.settings);
  const [connection, setConnection] = useState(() => savedConnection(view));
  const [edited, setEdited] = useState(false);
  const saving = useAttempt();
  const Direct = SECTIONS.find(({ id }) => id === section)?.Direct;

  useLayoutEffect(() => {
    showTheme(draft.theme);
    return () => showTheme(view.settings.theme);
  }, [draft.theme, view.settings.theme]);

  function save(event: SubmitEvent) {
    event.preventDefault();
    const settings = { ...draft, safety: tidied(draft.safety) };
    saving.run(saveSettings(withConnection(settings, connection), connection.key), close);
  }

  // The platform can point at a bad value only if its section shows.
  function revealInvalid({ currentTarget }: FormEvent<HTMLFormElement>) {
    const holder = currentTarget.querySelector("input:invalid")?.closest<HTMLElement>("[data-section]");
    flushSync(() => setSection(holder?.dataset.section ?? section));
  }

  const editing: SectionProps = {
    view,
    draft,
    connection,
    change(change) {
      setEdited(true);
      setDraft({ ...draft, ...change });
    },
    changeConnection(change) {
      setEdited(true);
      setConnection({ ...connection, ...change });
    },
  };

  // The dialog gives the focus to the list before that knows its tabs, and so cannot pass it on.
  const sections = useRef<HTMLDivElement>(null);
  useEffect(() => sections.current?.querySelector<HTMLElement>("[aria-selected=true]")?.focus(), []);

  return (
    <Dialog label="Settings" className="settings" onClose={close}>
      <Tabs.Root className="settings-layout" orientation="vertical" value={section} onValueChange={setSection}>
        <div className="settings-side">
          <h2>Settings</h2>
          <Tabs.List ref={sections} aria-label="Sections">
            {SECTIONS.map(({ id, name, icon: Icon }) => (
              <Tabs.Trigger key={id} value={id}>
                <Icon /> {name}
              </Tabs.Trigger>
            ))}
          </Tabs.List>
        </div>
        <form id={FORM_ID} onSubmit={save} onInvalid={revealInvalid}>
          {SECTIONS.map(
            ({ id, Body }) =>
              Body && (
                <Tabs.Content
                  key={id}
                  value={id}
                  forceMount
                  hidden={id !== section}
                  tabIndex={-1}
                  data-section={id}
                  className="settings-body fields"
                >
                  <Body {...editing} />
                </Tabs.Content>
              ),
          )}
        </form>
        {Direct && (
          <Tabs.Content key={section} value={section} tabIndex={-1} className="settings-body fields">
            <Direct />
          </Tabs.Content>
        )}
        <footer className="fields">
          {saving.error && <ErrorNote error={saving.error} />}
          <div className="button-row">
            {Direct && (
              <p className="hint">
                Changes here take effect at once.{edited && " Save is for those in the other sections."}
              </p>
            )}
            {Direct && !edited ? (
              <Button onClick={close}>Done</Button>
            ) : (
              <>
                <Button onClick={close}>Cancel</Button>
                <Button type="submit" form={FORM_ID} tone="primary" busy={saving.busy}>
                  Save
                </Button>
              </>
            )}
          </div>
        </footer>
      </Tabs.Root>
    </Dialog>
  );
}
