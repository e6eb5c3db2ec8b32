import { Tooltip } from "radix-ui";
import { Component, type ReactNode } from "react";
import { Button } from "../controls/Button";
import { ErrorNote } from "../controls/ErrorNote";
import { Logo } from "../controls/Logo";
import type { ErrandError } from "../generated/protocol";
import { FirstRun } from "../settings/FirstRun";
import { SettingsDialog } from "../settings/SettingsDialog";
import { openThread } from "../state/actions";
import { toError } from "../state/errors";
import { NEW_THREAD, useRemembered, useSession } from "../state/stores";
import { Notices } from "./Notices";
import { useTheme } from "./useTheme";
import { Workspace } from "./Workspace";
import "./App.css";

export function App() {
  return (
    <CrashBoundary>
      <Tooltip.Provider delayDuration={500}>
        <Screen />
        <Notices />
      </Tooltip.Provider>
    </CrashBoundary>
  );
}

function Screen() {
  const view = useSession((session) => session.view);
  const startFailure = useSession((session) => session.startFailure);
  const section = useSession((session) => session.settingsSection);
  const modelPutOff = useRemembered((remembered) => remembered.modelPutOff);
  useTheme(view?.settings.theme ?? "system");

  if (startFailure) return <Failure heading="Errand could not start" error={startFailure} />;
  if (!view) return null;
  if (!view.configured && !modelPutOff) return <FirstRun view={view} />;
  return (
    <>
      <Workspace />
      {section && <SettingsDialog view={view} initialSection={section} />}
    </>
  );
}

function Failure({ heading, error, children }: { heading: string; error: ErrandError; children?: ReactNode }) {
  return (
    <main className="failure">
      <Logo size={52} />
      <h1 className="display">{heading}</h1>
      <ErrorNote error={error}>{children}</ErrorNote>
    </main>
  );
}

class CrashBoundary extends Component<{ children: ReactNode }, { error?: ErrandError }> {
  state: { error?: ErrandError } = {};

  static getDerivedStateFromError(thrown: unknown) {
    return { error: toError(thrown) };
  }

  render() {
    if (!this.state.error) return this.props.children;
    // The open thread may be what could not be drawn, so the window comes back on a new one.
    const recover = () => openThread(NEW_THREAD).then(() => this.setState({ error: undefined }));
    return (
      <Failure heading="This screen could not be drawn" error={this.state.error}>
        <Button onClick={recover}>Back to Errand</Button>
      </Failure>
    );
  }
}
