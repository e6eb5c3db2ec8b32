import { Cpu, Globe, type LucideIcon, ShieldCheck, SunMoon, Wrench } from "lucide-react";
import { Tabs } from "radix-ui";
import { type FormEvent, type ReactNode, type SubmitEvent, useLayoutEffect, useState } from "react";
import { flushSync } from "react-dom";
import { Button } from "../controls/Button";
import { Dialog } from "../controls/Dialog";
import { ErrorNote } from "../controls/ErrorNote";
import type { SettingsView } from "../generated/protocol";
import { showTheme } from "../shell/useTheme";
import { saveSettings } from "../state/actions";
import { type SettingsSection, useSession } from "../state/stores";
import { useAttempt } from "../state/useAttempt";
import { savedConnection, withConnection } from "./Connection";
import {
  AgentSection,
  AppearanceSection,
  BrowserSection,
  ModelSection,
  type SectionProps,
  ToolsSection,
} from "./sections";
import "./SettingsDialog.css";

const SECTIONS: { id: SettingsSection; name: string; icon: LucideIcon; Body: (props: SectionProps) => ReactNode }[] = [
  { id: "model", name: "Model", icon: Cpu, Body: ModelSection },
  { id: "agent", name: "Approvals", icon: ShieldCheck, Body: AgentSection },
  { id: "browser", name: "Browser", icon: Globe, Body: BrowserSection },
  { id: "tools", name: "Tools", icon: Wrench, Body: ToolsSection },
  { id: "appearance", name: "Appearance", icon: SunMoon, Body: AppearanceSection },
];

const close = () => useSession.setState({ settingsSection: null });

export function SettingsDialog({ view, initialSection }: { view: SettingsView; initialSection: SettingsSection }) {
  const [section, setSection] = useState<string>(initialSection);
  const [draft, setDraft] = useState(view.settings);
  const [connection, setConnection] = useState(() => savedConnection(view));
  const saving = useAttempt();

  useLayoutEffect(() => {
    showTheme(draft.theme);
    return () => showTheme(view.settings.theme);
  }, [draft.theme, view.settings.theme]);

  function save(event: SubmitEvent) {
    event.preventDefault();
    saving.run(saveSettings(withConnection(draft, connection), connection.key), close);
  }

  // The platform can point at a bad value only if its section shows.
  function revealInvalid({ currentTarget }: FormEvent<HTMLFormElement>) {
    const holder = currentTarget.querySelector("input:invalid")?.closest<HTMLElement>("[data-section]");
    flushSync(() => setSection(holder?.dataset.section ?? section));
  }

  return (
    <Dialog label="Settings" className="settings" onClose={close}>
      <Tabs.Root asChild orientation="vertical" value={section} onValueChange={setSection}>
        <form onSubmit={save} onInvalid={revealInvalid}>
          <div className="settings-side">
            <h2>Settings</h2>
            <Tabs.List aria-label="Sections">
              {SECTIONS.map(({ id, name, icon: Icon }) => (
                <Tabs.Trigger key={id} value={id}>
                  <Icon /> {name}
                </Tabs.Trigger>
              ))}
            </Tabs.List>
          </div>
          {SECTIONS.map(({ id, Body }) => (
            <Tabs.Content
              key={id}
              value={id}
              forceMount
              hidden={id !== section}
              tabIndex={-1}
              data-section={id}
              className="settings-body fields"
            >
              <Body
                view={view}
                draft={draft}
                change={(change) => setDraft({ ...draft, ...change })}
                connection={connection}
                changeConnection={(change) => setConnection({ ...connection, ...change })}
              />
            </Tabs.Content>
          ))}
          <footer className="fields">
            {saving.error && <ErrorNote error={saving.error} />}
            <div className="button-row">
              <Button onClick={close}>Cancel</Button>
              <Button type="submit" tone="primary" busy={saving.busy}>
                Save
              </Button>
            </div>
          </footer>
        </form>
      </Tabs.Root>
    </Dialog>
  );
}
