import { ListTodo, type LucideIcon, Repeat, Telescope } from "lucide-react";
import { Switch } from "radix-ui";
import type { ReactNode } from "react";
import type { ThreadId } from "../generated/protocol";
import { type Defaults, MOST_ATTEMPTS, setSwitches } from "../state/modes";
import { useSession } from "../state/stores";
import "./Modes.css";

const ATTEMPTS = Array.from({ length: MOST_ATTEMPTS }, (_, index) => index + 1);

/** How the next message is to be carried out. */
export function Modes({ thread, defaults }: { thread: ThreadId; defaults: Defaults }) {
  const {
    plan_first,
    ralph,
    ralph_attempts,
    research = false,
  } = { ...defaults, ...useSession(({ switches }) => switches[thread]) };
  return (
    <div className="modes">
      <Mode
        name="Plan first"
        hint="Errand writes a plan, and waits for you to approve it."
        icon={ListTodo}
        on={plan_first}
        onChange={(plan_first) => setSwitches(thread, { plan_first })}
      />
      <Mode
        name="Research"
        hint="Errand answers only from quotes that it has recorded, and checks each number against them."
        icon={Telescope}
        on={research}
        onChange={(research) => setSwitches(thread, { research })}
      />
      <Mode
        name="Ralph"
        hint="Each attempt is reviewed, and Errand tries again until one passes."
        icon={Repeat}
        on={ralph}
        onChange={(ralph) => setSwitches(thread, { ralph })}
      >
        <select
          aria-label="Attempts"
          title="The most attempts"
          value={ralph_attempts}
          onChange={({ target }) => setSwitches(thread, { ralph_attempts: Number(target.value) })}
        >
          {ATTEMPTS.map((count) => (
            <option key={count} value={count}>
              ×{count}
            </option>
          ))}
        </select>
      </Mode>
    </div>
  );
}

interface ModeProps {
  name: string;
  hint: string;
  icon: LucideIcon;
  on: boolean;
  onChange: (on: boolean) => void;
  /** Shown while it is on. */
  children?: ReactNode;
}

function Mode({ name, hint, icon: Icon, on, onChange, children }: ModeProps) {
  return (
    <span className="mode" data-on={on}>
      <Switch.Root title={hint} checked={on} onCheckedChange={onChange}>
        <Icon /> {name}
      </Switch.Root>
      {on && children}
    </span>
  );
}
