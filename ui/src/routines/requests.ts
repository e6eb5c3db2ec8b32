// What the Routines page reads from the engine and asks of it.

import { useCallback, useEffect, useState } from "react";
import type { BatchRequest, ErrandError, Launch, RoutinesRequest, Schedule } from "../generated/protocol";
import { execute } from "../host/commands";
import { countRoutinesChange, openThread, putOffModel } from "../state/actions";
import { toError } from "../state/errors";
import { useSession } from "../state/stores";
import { paced } from "./paced";

export type Values = Launch["values"];

export const askRoutines = (request: RoutinesRequest) =>
  execute({ type: "routines", request }).finally(countRoutinesChange);

export const askBatch = (request: BatchRequest) => execute({ type: "batch", request }).finally(countRoutinesChange);

export const setSchedule = (name: string, schedule: Schedule | null) =>
  execute({ type: "schedules", request: { type: "set", name, schedule } }).finally(countRoutinesChange);

export async function runRoutine(name: string, values: Values, dry_run: boolean) {
  await openThread(await execute({ type: "run_routine", name, values, dry_run }));
}

export async function runSample() {
  await openThread(await execute({ type: "run_sample" }));
  putOffModel();
}

const readRoutines = async () => (await execute({ type: "routines", request: { type: "read" } })).routines;
const readSchedules = async () => (await execute({ type: "schedules", request: { type: "read" } })).schedules;

export const useRoutines = () => useLive(readRoutines);
export const useSchedules = () => useLive(readSchedules);
export const useRuns = (name: string) =>
  useLive(useCallback(() => execute({ type: "list_routine_runs", name }), [name]));
export const useBatches = (name: string) => useLive(useCallback(() => execute({ type: "list_batches", name }), [name]));
export const useBatch = (id: string) =>
  useLive(useCallback(() => execute({ type: "batch", request: { type: "read", id } }), [id]));

export interface Live<T> {
  value?: T;
  error?: ErrandError;
}

/** Reads again after each change, and on coming back to the window, as the CLI or an editor may have made one. */
function useLive<T>(read: () => Promise<T>): Live<T> {
  const [live, setLive] = useState<Live<T>>({});
  useEffect(() => {
    let wanted = true;
    const refresh = paced(async () => {
      if (!wanted) return;
      const next = await read().then(
        (value) => ({ value }),
        (thrown) => ({ error: toError(thrown) }),
      );
      if (wanted) setLive(next);
    });
    refresh();
    window.addEventListener("focus", refresh);
    const unsubscribe = useSession.subscribe((now, before) => {
      if (now.routinesVersion !== before.routinesVersion) refresh();
    });
    return () => {
      wanted = false;
      window.removeEventListener("focus", refresh);
      unsubscribe();
    };
  }, [read]);
  return live;
}
