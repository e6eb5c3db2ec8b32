import { create } from "zustand";
import { persist } from "zustand/middleware";
import type { Accounts, ErrandError, SettingsView, ThreadId } from "../generated/protocol";
import { emptyMirror, type Mirror } from "./mirror";
import type { Switches } from "./modes";
import type { News } from "./news";
import type { Side } from "./side";

export const useMirror = create<Mirror>(() => emptyMirror);

export type SettingsSection =
  | "model"
  | "logins"
  | "agent"
  | "runs"
  | "sites"
  | "browser"
  | "search"
  | "files"
  | "memory"
  | "skills"
  | "servers"
  | "tools"
  | "appearance";

/** Where the Routines page stands: on the list, on one routine, or on one of its batches. */
export interface RoutinesPlace {
  routine?: string;
  batch?: string;
}

interface Session {
  /** Null until the engine has answered. */
  view: SettingsView | null;
  startFailure: ErrandError | null;
  /** A failure that has no better place on the screen. */
  notice: ErrandError | null;
  news: News[];
  settingsSection: SettingsSection | null;
  sides: Record<ThreadId, Side>;
  switches: Record<ThreadId, Partial<Switches>>;
  /** Null until first read. It holds no secret. */
  accounts: Accounts | null;
  /** The persistent profile that the next new thread browses in. */
  newThreadProfile: string | null;
  /** Counts the changes to what is remembered, so that whatever shows it reads it again. */
  memoryVersion: number;
  /** The same for routines, with their schedules, runs and batches. */
  routinesVersion: number;
  /** The Routines page stands in place of the chat, and no thread is open. */
  routinesShown: boolean;
  routinesPlace: RoutinesPlace;
}

export const useSession = create<Session>(() => ({
  view: null,
  startFailure: null,
  notice: null,
  news: [],
  settingsSection: null,
  sides: {},
  switches: {},
  accounts: null,
  newThreadProfile: null,
  memoryVersion: 0,
  routinesVersion: 0,
  routinesShown: false,
  routinesPlace: {},
}));

/** Stands for a thread that has no first message yet. */
export const NEW_THREAD = "";

/** Longer drafts are kept in memory only, as the webview's storage is small. */
const MAX_SAVED_DRAFT = 50_000;

/** What outlives the window. */
interface Remembered {
  lastOpen: ThreadId | null;
  threadsShown: boolean;
  drafts: Record<ThreadId, string>;
  /** The person went past the first screen with no model. */
  modelPutOff: boolean;
}

export const useRemembered = create<Remembered>()(
  persist((): Remembered => ({ lastOpen: null, threadsShown: true, drafts: {}, modelPutOff: false }), {
    name: "remembered",
    partialize: ({ drafts, ...rest }) => ({
      ...rest,
      drafts: Object.fromEntries(Object.entries(drafts).filter(([, text]) => text.length <= MAX_SAVED_DRAFT)),
    }),
  }),
);

export const selectOpenThread = (mirror: Mirror): ThreadId => mirror.log?.thread ?? NEW_THREAD;
