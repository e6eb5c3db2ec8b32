import { type SubmitEvent, useState } from "react";
import { Button } from "../controls/Button";
import { ErrorNote } from "../controls/ErrorNote";
import { Logo } from "../controls/Logo";
import type { SettingsView } from "../generated/protocol";
import { SampleOffer } from "../routines/SampleOffer";
import { putOffModel, saveSettings } from "../state/actions";
import { useAttempt } from "../state/useAttempt";
import { ConnectionFields, savedConnection, testConnection, withConnection } from "./Connection";
import "./FirstRun.css";

export function FirstRun({ view }: { view: SettingsView }) {
  const [connection, setConnection] = useState(() => savedConnection(view));
  const connecting = useAttempt();
  const ready = connection.base_url.trim() !== "" && connection.model.trim() !== "";

  function connect(event: SubmitEvent) {
    event.preventDefault();
    const save = () => saveSettings(withConnection(view.settings, connection), connection.key);
    connecting.run(testConnection(connection), () => connecting.run(save()));
  }

  return (
    <main className="first-run">
      <form onSubmit={connect}>
        <header>
          <Logo size={52} />
          <h1 className="display">Welcome to Errand</h1>
          <p>It does your web errands while you watch. First, choose the model that will do the thinking.</p>
        </header>
        <SampleOffer lead="No model yet?" />
        <div className="first-run-card fields">
          <ConnectionFields
            view={view}
            value={connection}
            testFailed={Boolean(connecting.error)}
            onChange={(change) => {
              connecting.reset();
              setConnection({ ...connection, ...change });
            }}
          />
          {connecting.error && <ErrorNote error={connecting.error} />}
          <div className="button-row">
            <p className="hint" role="status">
              {connecting.busy
                ? "Testing. A local model may take a minute to load."
                : "Your tasks, and the pages that Errand reads, go to this service."}
            </p>
            <Button tone="quiet" onClick={putOffModel}>
              Not now
            </Button>
            <Button type="submit" tone="primary" busy={connecting.busy} disabled={!ready}>
              Test and start
            </Button>
          </div>
        </div>
      </form>
    </main>
  );
}
