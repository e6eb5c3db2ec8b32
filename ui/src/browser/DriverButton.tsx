import { ExternalLink, Hand, Undo2 } from "lucide-react";
import type { ComponentProps } from "react";
import { Button } from "../controls/Button";
import type { Driver, ThreadId } from "../generated/protocol";
import { notify } from "../state/actions";
import { useAttempt } from "../state/useAttempt";
import { handBack, openRealWindow, takeOver } from "./driving";

const CHANGES = {
  person: { label: "Take over", icon: Hand, change: takeOver },
  real_window: { label: "Open in a real window", icon: ExternalLink, change: openRealWindow },
  agent: { label: "Hand back", icon: Undo2, change: handBack },
};

interface DriverButtonProps extends Pick<ComponentProps<typeof Button>, "tone" | "id"> {
  thread: ThreadId;
  /** Who gets the browser. */
  to: Driver;
}

export function DriverButton({ thread, to, ...rest }: DriverButtonProps) {
  const { label, icon, change } = CHANGES[to];
  const { run, busy } = useAttempt();
  return (
    <Button icon={icon} busy={busy} onClick={() => run(change(thread).catch(notify))} {...rest}>
      {label}
    </Button>
  );
}
