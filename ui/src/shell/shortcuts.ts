import { useEffect } from "react";
import { flushSync } from "react-dom";
import { openSettings, openThread, perform, setLiveView, toggleThreads } from "../state/actions";
import { isOpen } from "../state/mirror";
import { NEW_THREAD, selectOpenThread, useMirror, useSession } from "../state/stores";
import { COMPOSER_ID, focusField, SEARCH_ID } from "./focus";

export const onMac = navigator.platform.startsWith("Mac");
const currentThread = () => selectOpenThread(useMirror.getState());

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
      flushSync(() => useSession.setState({ threadsShown: true }));
      focusField(SEARCH_ID);
    },
  },
  message: { key: "l", run: () => focusField(COMPOSER_ID) },
  threads: { key: "b", run: toggleThreads },
  liveView: {
    key: "j",
    run() {
      const thread = currentThread();
      if (!isOpen(useMirror.getState().browsers[thread])) return;
      setLiveView(thread, useSession.getState().liveViewHidden[thread] ? "shown" : "hidden");
    },
  },
  stop: {
    key: ".",
    run() {
      const thread = currentThread();
      if (thread !== NEW_THREAD) perform({ type: "stop", thread });
    },
  },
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
