// The composer's switches. Each thread keeps what the person has set, and the rest follow the settings.

import type { MessageOptions, ModelChoice, Settings, ThreadId } from "../generated/protocol";
import { without } from "./mirror";
import { NEW_THREAD, useSession } from "./stores";

export const MOST_ATTEMPTS = 20;

export type Defaults = Pick<Settings, "plan_first" | "ralph" | "ralph_attempts">;

export interface Switches extends Defaults {
  research: boolean;
  /** Chosen in the composer, from the next run on. */
  model: ModelChoice;
}

export function setSwitches(thread: ThreadId, part: Partial<Switches>) {
  useSession.setState(({ switches }) => ({ switches: { ...switches, [thread]: { ...switches[thread], ...part } } }));
}

/** A new thread takes its switches with it, and the next one starts from the settings again. */
export function passSwitchesTo(thread: ThreadId) {
  useSession.setState(({ switches }) => ({
    switches: { ...without(switches, NEW_THREAD), [thread]: switches[NEW_THREAD] ?? {} },
  }));
}

export function optionsOf(thread: ThreadId): Pick<MessageOptions, "mode" | "model"> {
  const { view, switches } = useSession.getState();
  const { plan_first = false, ralph, ralph_attempts = 1 } = { ...view?.settings, ...switches[thread] };
  const { research = false, model } = switches[thread] ?? {};
  return { mode: { plan_first, attempts: ralph ? ralph_attempts : null, research }, model };
}
