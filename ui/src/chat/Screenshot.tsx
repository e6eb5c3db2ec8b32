import { useEffect, useState } from "react";
import { Button } from "../controls/Button";
import { Dialog } from "../controls/Dialog";
import type { ThreadId } from "../generated/protocol";
import { execute } from "../host/commands";
import { useAttempt } from "../state/useAttempt";
import "./Screenshot.css";

/** A screenshot named in the log. A click enlarges it. */
export function Screenshot({ thread, image, alt }: { thread: ThreadId; image: string; alt: string }) {
  const [source, setSource] = useState<string>();
  const [enlarged, setEnlarged] = useState(false);
  const { run, error } = useAttempt();
  useEffect(() => {
    run(execute({ type: "read_screenshot", thread, image }), setSource);
  }, [run, thread, image]);

  if (error) return <p className="hint">{error.cause}</p>;
  if (!source) return <div className="screenshot screenshot-placeholder" />;
  return (
    <>
      <button
        type="button"
        className="screenshot"
        aria-label="Enlarge the screenshot"
        onClick={() => setEnlarged(true)}
      >
        <img src={source} alt={alt} />
      </button>
      {enlarged && (
        <Dialog label="Screenshot" className="screenshot-dialog" onClose={() => setEnlarged(false)}>
          <img src={source} alt={alt} />
          <div className="button-row">
            <p className="hint">{alt}</p>
            <Button onClick={() => setEnlarged(false)}>Close</Button>
          </div>
        </Dialog>
      )}
    </>
  );
}
