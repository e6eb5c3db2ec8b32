import { useCallback, useEffect, useState } from "react";
import type { BrowserInput, Dropdown, ErrandError, ThreadId } from "../generated/protocol";
import { toError } from "../state/errors";
import { sendInput } from "./driving";

export type Send = (input: BrowserInput) => void;

const ERROR_SHOWN_MS = 7000;

/** Sends the person's inputs, and holds what comes back: a list to draw, or briefly an error. */
export function usePageInput(thread: ThreadId, inControl: boolean) {
  const [dropdown, setDropdown] = useState<Dropdown>();
  const [error, setError] = useState<ErrandError>();
  if (dropdown && !inControl) setDropdown(undefined);

  const send: Send = useCallback(
    (input) => {
      sendInput(thread, input).then(
        (opened) => opened && setDropdown(opened),
        // A move that fails, as while a page loads, is nothing that the person asked for.
        (thrown) => (input.type === "mouse" && input.action === "move") || setError(toError(thrown)),
      );
    },
    [thread],
  );

  useEffect(() => {
    if (!error) return;
    const timer = setTimeout(() => setError(undefined), ERROR_SHOWN_MS);
    return () => clearTimeout(timer);
  }, [error]);

  return { send, dropdown, closeDropdown: () => setDropdown(undefined), error };
}
