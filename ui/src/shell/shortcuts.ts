import { useEffect } from "react";
import { flushSync } from "react-dom";
import { attachChosen } from "../files/attachments";
import type { ThreadId } from "../generated/protocol";
import { openRoutines, openSettings, openThread, perform, toggleThreads } from "../state/actions";
import { showSide, toggleSide } from "../state/side";
import { NEW_THREAD, selectOpenThread, useMirror, useRemembered } from "../state/stores";
import { COMPOSER_ID, focusField, SEARCH_ID } from "./focus";

export const onMac = navigator.platform.startsWith("Mac");
const currentThread = () => selectOpenThread(useMirror.getState());

const onceStarted = (act: (thread: ThreadId) => void) => () => {
  if (currentThread() !== NEW_THREAD) act(currentThread());
};

/** Each is pressed with Ctrl, or with Command on a Mac. */
const SHORTCUTS = {
  newThread: {
    key: "n",
    run() {
      openThread(NEW_THREAD);
      focusField(COMPOSER_ID);
    },
  },
  search: {
    key: "k",
    run() {
      flushSync(() => useRemembered.setState({ threadsShown: true }));
      focusField(SEARCH_ID);
    },
  },
  message: { key: "l", run: () => focusField(COMPOSER_ID) },
  routines: { key: "r", run: () => openRoutines() },
  threads: { key: "b", run: toggleThreads },
  side: { key: "j", run: onceStarted(toggleSide) },
  files: { key: "e", run: onceStarted((thread) => showSide(thread, "files")) },
  attach: { key: "o", run: () => attachChosen(currentThread()) },
  stop: { key: ".", run: onceStarted((thread) => perform({ type: "stop", thread })) },
  settings: { key: ",", run: () => openSettings("model") },
};

export function keysFor(name: keyof typeof SHORTCUTS): string {
  return `${onMac ? "⌘" : "Ctrl+"}${SHORTCUTS[name].key.toUpperCase()}`;
}

export function useShortcuts() {
  useEffect(() => {
    function onKeyDown(event: KeyboardEvent) {
      if (!(onMac ? event.metaKey : event.ctrlKey) || event.altKey || document.querySelector("dialog[open]")) return;
      const shortcut = Object.values(SHORTCUTS).find(({ key }) => key === event.key.toLowerCase());
      if (!shortcut) return;
      event.preventDefault();
      shortcut.run();
    }
    window.addEventListener("keydown", onKeyDown);
    return () => window.removeEventListener("keydown", onKeyDown);
  }, []);
}
