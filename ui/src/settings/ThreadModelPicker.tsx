import { ChevronDown } from "lucide-react";
import { Popover } from "radix-ui";
import { useState } from "react";
import { Button } from "../controls/Button";
import type { ModelChoice } from "../generated/protocol";
import { openSettings } from "../state/actions";
import { useSession } from "../state/stores";
import { ModelMenu } from "./ModelMenu";
import "./ThreadModelPicker.css";

interface ThreadModelPickerProps {
  /** Null is the model in Settings. */
  value: ModelChoice | null;
  onChange: (choice: ModelChoice) => void;
}

/** Names the model that will answer, and offers those of every service that is set up. */
export function ThreadModelPicker({ value, onChange }: ThreadModelPickerProps) {
  const view = useSession((session) => session.view);
  const [open, setOpen] = useState(false);
  if (!view) return null;
  const { base_url, name } = view.settings.model;
  const chosen = value ?? { base_url, name };

  function choose(choice: ModelChoice) {
    setOpen(false);
    onChange(choice);
  }

  return (
    <Popover.Root open={open} onOpenChange={setOpen}>
      <Popover.Trigger className="thread-model" aria-label={`Model: ${chosen.name}`} title={chosen.name}>
        <span className="truncate">{chosen.name.split("/").at(-1)}</span>
        <ChevronDown />
      </Popover.Trigger>
      <ModelMenu view={view} label="Model for this thread" align="start" value={chosen} onChoose={choose}>
        <Popover.Close asChild>
          <Button tone="quiet" onClick={() => openSettings("model")}>
            Set up another service…
          </Button>
        </Popover.Close>
      </ModelMenu>
    </Popover.Root>
  );
}
