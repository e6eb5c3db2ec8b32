// Commands to the engine and events from it. This folder is the only one that knows Tauri.

import { Channel, invoke } from "@tauri-apps/api/core";
import type { Command, Event, Response } from "../generated/protocol";

type Values = { [R in Response as R["type"]]: R["value"] };

/** Rejects with an `ErrandError`. */
export async function execute<C extends Command>(command: C): Promise<Values[C["type"]]> {
  const response = await invoke<{ value: Values[C["type"]] }>("execute", { command });
  return response.value;
}

/** Once this resolves, no event is missed. It rejects if the engine could not open. */
export function subscribe(onEvent: (event: Event) => void): Promise<void> {
  return invoke("subscribe", { channel: new Channel(onEvent) });
}
