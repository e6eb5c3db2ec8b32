import { Download } from "lucide-react";
import { type ReactNode, useEffect, useEffectEvent, useState } from "react";
import { Button } from "../controls/Button";
import { ErrorNote } from "../controls/ErrorNote";
import type { DownloadRequest, ErrandError, BrowserDownload as Progress } from "../generated/protocol";
import { execute } from "../host/commands";
import { toError } from "../state/errors";
import { useSession } from "../state/stores";
import "./BrowserDownload.css";

const POLL_MS = 250;

const megabytes = (bytes: number) => Math.round(bytes / 1e6);

async function ask(request: DownloadRequest): Promise<Progress> {
  return execute({ type: "download_browser", request }).catch((thrown) => ({ type: "failed", error: toError(thrown) }));
}

interface Props {
  /** Why there is no browser. Without it, the offer is for a newer version. */
  missing: ErrandError | null;
  onDone?: (executable: string) => void;
  /** Further buttons for the note. */
  children?: ReactNode;
}

export function BrowserDownload({ missing, onDone, children }: Props) {
  const overridden = useSession((session) => session.view?.overrides.includes("ERRAND_CHROMIUM"));
  const [progress, setProgress] = useState<Progress>({ type: "idle" });

  // The download goes on while this is not shown.
  useEffect(() => {
    ask("read").then((now) => now.type === "running" && setProgress(now));
  }, []);

  const finish = useEffectEvent(async (executable: string) => {
    onDone?.(executable);
    useSession.setState({ view: await execute({ type: "read_settings" }) });
  });

  useEffect(() => {
    if (progress.type === "done") finish(progress.executable);
    if (progress.type !== "running") return;
    const timer = setTimeout(() => ask("read").then(setProgress), POLL_MS);
    return () => clearTimeout(timer);
  }, [progress]);

  if (progress.type === "running") {
    const { received, total } = progress;
    const unpacking = received === total;
    const amount = total ? `${megabytes(received)} of ${megabytes(total)} MB` : `${megabytes(received)} MB`;
    return (
      <div className="browser-download">
        <div>
          <p role="status">{unpacking ? "Unpacking and trying the browser" : "Downloading Chrome for Testing"}</p>
          <progress aria-label="Download of the browser" max={total ?? 1} value={total ? received : undefined} />
          <p className="hint">{amount}</p>
        </div>
        <Button onClick={() => ask("cancel").then(setProgress)}>Stop download</Button>
      </div>
    );
  }

  const error = progress.type === "failed" ? progress.error : missing;
  const start = !overridden && (
    <Button tone={missing ? "primary" : "plain"} icon={Download} onClick={() => ask("start").then(setProgress)}>
      {missing ? "Download Chrome for Testing" : "Download the newest version"}
    </Button>
  );
  if (error) {
    return (
      <ErrorNote error={error}>
        {start}
        {children}
      </ErrorNote>
    );
  }
  return (
    <div className="button-row">
      {start}
      <p className="hint" role="status">
        {progress.type === "done" ? "The newest version is installed." : "This browser does not update itself."}
      </p>
    </div>
  );
}
