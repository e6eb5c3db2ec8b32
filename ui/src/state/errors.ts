import type { ErrandError } from "../generated/protocol";

/** Gives anything thrown the shape of the engine's errors. */
export function toError(thrown: unknown): ErrandError {
  if (typeof thrown === "object" && thrown !== null && "next_step" in thrown) return thrown as ErrandError;
  return {
    code: "internal",
    cause: `Errand hit an unexpected problem: ${thrown instanceof Error ? thrown.message : String(thrown)}`,
    next_step: "Try again. If it keeps happening, restart Errand; your threads are saved.",
  };
}
