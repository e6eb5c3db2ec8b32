// What the person can do, as changes to the stores and commands to the engine.

import { flushSync } from "react-dom";
import { attachedTo, detach, toAttachment } from "../files/attachments";
import type { Command, Event, KeySource, Settings, ThreadId } from "../generated/protocol";
import { execute, subscribe } from "../host/commands";
import { type FieldId, focusField } from "../shell/focus";
import { toError } from "./errors";
import { applyEvent, applyLog, without } from "./mirror";
import { optionsOf, passSwitchesTo } from "./modes";
import { withNews } from "./news";
import { followEvent } from "./side";
import {
  NEW_THREAD,
  type RoutinesPlace,
  type SettingsSection,
  selectOpenThread,
  useMirror,
  useRemembered,
  useSession,
} from "./stores";

/** Events are applied in batches, as a fast model sends many more pieces than the screen can show. */
const BATCH_MS = 25;

export async function start() {
  const queue: Event[] = [];
  let listed = false;
  const flush = () => {
    const events = queue.splice(0);
    useMirror.setState((mirror) => events.reduce(applyEvent, mirror));
    useSession.setState(({ news }) => ({ news: events.reduce(withNews, news) }));
    events.forEach(forgetWhatEnded);
    for (const event of events) if (event.type === "run_lost") notify(event.error);
    events.forEach(followEvent);
    events.forEach(countMemoryChange);
    if (events.some(concernsRoutines)) countRoutinesChange();
  };
  try {
    // Events wait for the list, which would otherwise overwrite the newer ones.
    await subscribe((event) => {
      if (queue.push(event) === 1 && listed) setTimeout(flush, BATCH_MS);
    });
    const [threads, view] = await Promise.all([
      execute({ type: "list_threads", search: null }),
      execute({ type: "read_settings" }),
    ]);
    useMirror.setState({ threads: Object.fromEntries(threads.map((summary) => [summary.id, summary])) });
    listed = true;
    flush();

    const { lastOpen } = useRemembered.getState();
    const waiting = threads.find((summary) => summary.activity === "waiting");
    const reopened =
      waiting ?? threads.find(({ id, unattended }) => (lastOpen === null ? !unattended : id === lastOpen));
    // Waiting for it spares the window a first painting with an empty chat.
    if (reopened) await openThread(reopened.id);
    useSession.setState({ view });
  } catch (thrown) {
    useSession.setState({ startFailure: toError(thrown) });
  }
}

function forgetWhatEnded(event: Event) {
  if (event.type !== "thread_deleted") return;
  setDraft(event.thread, "");
  detach(event.thread, attachedTo(event.thread));
}

function countMemoryChange({ type }: Event) {
  if (type === "memory_changed") useSession.setState(({ memoryVersion }) => ({ memoryVersion: memoryVersion + 1 }));
}

function concernsRoutines(event: Event): boolean {
  if (event.type === "thread_changed") return event.summary.routine !== undefined;
  return event.type === "routines_changed" || event.type === "batch_changed";
}

export function countRoutinesChange() {
  useSession.setState(({ routinesVersion }) => ({ routinesVersion: routinesVersion + 1 }));
}

export function openRoutines(routinesPlace: RoutinesPlace = {}) {
  useMirror.setState({ log: null });
  useSession.setState({ routinesShown: true, routinesPlace });
}

export const putOffModel = () => useRemembered.setState({ modelPutOff: true });
export const setUpModel = () => useRemembered.setState({ modelPutOff: false });

export async function openThread(thread: ThreadId) {
  useSession.setState({ routinesShown: false });
  const { log } = useMirror.getState();
  if (log?.thread === thread && log.loaded) return;
  useRemembered.setState({ lastOpen: thread });
  useMirror.setState({ log: thread === NEW_THREAD ? null : { thread, entries: [], loaded: false } });
  if (thread === NEW_THREAD) return;
  try {
    const entries = await execute({ type: "read_thread", thread });
    useMirror.setState((mirror) => applyLog(mirror, thread, entries));
    const browser = await execute({ type: "read_browser", thread });
    // An announced state wins: if it is the older one, the next event is on its way.
    useMirror.setState(({ browsers }) => ({ browsers: { [thread]: browser, ...browsers } }));
  } catch (thrown) {
    notify(thrown);
  }
}

/** Sends a thread's draft. On failure the draft is put back, its files stay attached, and the error is thrown. */
export async function sendDraft(thread: ThreadId) {
  const draft = () => useRemembered.getState().drafts[thread] ?? "";
  const text = draft();
  setDraft(thread, "");
  try {
    const started = await sendMessage(thread, text.trim());
    if (thread === NEW_THREAD && selectOpenThread(useMirror.getState()) === NEW_THREAD) {
      setDraft(started, draft());
      setDraft(NEW_THREAD, "");
      openThread(started);
    }
  } catch (thrown) {
    setDraft(thread, text + draft());
    throw thrown;
  }
}

async function sendMessage(thread: ThreadId, text: string): Promise<ThreadId> {
  const profile = thread === NEW_THREAD ? useSession.getState().newThreadProfile : null;
  const attached = attachedTo(thread);
  const chosen = optionsOf(thread);
  const options = { attachments: await Promise.all(attached.map(toAttachment)), ...chosen };
  const started = await (profile === null
    ? execute({ type: "send_message", thread: thread || null, text, options })
    : execute({ type: "start_in_profile", profile, text, options }));
  detach(thread, attached);
  if (thread === NEW_THREAD) passSwitchesTo(started);
  // A profile opens all its sign-ins to an errand, so it is chosen afresh for each.
  if (profile !== null) useSession.setState({ newThreadProfile: null });
  return started;
}

export function setDraft(thread: ThreadId, text: string) {
  useRemembered.setState(({ drafts }) => ({ drafts: text ? { ...drafts, [thread]: text } : without(drafts, thread) }));
}

export function toggleThreads() {
  useRemembered.setState(({ threadsShown }) => ({ threadsShown: !threadsShown }));
}

/** Reads the settings afresh, as a browser may have been installed since the last time. */
export function openSettings(section: SettingsSection, fieldId?: FieldId) {
  execute({ type: "read_settings" }).then((view) => {
    flushSync(() => useSession.setState({ view, settingsSection: section }));
    if (fieldId) focusField(fieldId);
  }, notify);
}

export async function saveSettings(settings: Settings, key: KeySource) {
  useSession.setState({ view: await execute({ type: "save_settings", settings, key }) });
}

export async function readAccounts() {
  const accounts = await execute({ type: "read_accounts" });
  useSession.setState(({ newThreadProfile }) => ({
    accounts,
    newThreadProfile: accounts.profiles.find((name) => name === newThreadProfile) ?? null,
  }));
}

/** Sends a command that changes logins, sign-ins or profiles. Even one that fails may have changed some. */
export function changeAccounts<C extends Command>(command: C) {
  return execute(command).finally(() => readAccounts().catch(notify));
}

/** Sends a command whose effect shows through events. A failure becomes a notice. */
export function perform(command: Command) {
  execute(command).catch(notify);
}

export function notify(thrown: unknown) {
  useSession.setState({ notice: toError(thrown) });
}
