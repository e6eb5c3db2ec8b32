// The desktop's side of files: its dialogs, its programs, and what is dropped on the window.

import { invoke } from "@tauri-apps/api/core";
import { listen, TauriEvent } from "@tauri-apps/api/event";
import type { ExportFormat, ThreadId } from "../generated/protocol";

/** One of a thread's files, by its path in the thread's folder. */
export interface ThreadFile {
  thread: ThreadId;
  path: string;
}

/** A routine to import, or the rows of a batch. */
export const chooseFile = (kind: "routine" | "rows") => invoke<string | null>("choose_file", { kind });
export const chooseFiles = () => invoke<string[]>("choose_files");
export const chooseFolder = () => invoke<string | null>("choose_folder");
export const copiedFiles = () => invoke<string[]>("copied_files");
/** Rejects for a folder. */
export const measureFile = (path: string) => invoke<number>("measure_file", { path });

export const previewBytes = ({ thread, path }: ThreadFile) => invoke<ArrayBuffer>("preview_bytes", { thread, path });
/** False if the person cancels. */
export const saveFileAs = ({ thread, path }: ThreadFile) => invoke<boolean>("save_file_as", { thread, path });
/** False if the person cancels. */
export const exportThread = (thread: ThreadId, format: ExportFormat) =>
  invoke<boolean>("export_thread", { thread, format });
export const openFile = ({ thread, path }: ThreadFile) => invoke<void>("open_file", { thread, path });
export const showInFolder = ({ thread, path }: ThreadFile) => invoke<void>("show_in_folder", { thread, path });

/** False if the person cancels. */
export const exportRoutine = (name: string) => invoke<boolean>("export_routine", { name });
export const showRoutineFolder = (name: string) => invoke<void>("show_routine_folder", { name });
export const openResults = (batch: string) => invoke<void>("open_results", { batch });
export const showResults = (batch: string) => invoke<void>("show_results", { batch });

/** Resolves to an address that serves `html` with no script and no network, until it is released. */
export const holdPage = (html: string) => invoke<string>("hold_page", { html });
export const releasePage = (address: string) => invoke<void>("release_page", { address });

export interface Drag {
  phase: "over" | "dropped" | "left";
  paths: string[];
}

/** Reports files dragged from the desktop, until the returned function is called. */
export function watchDrags(onDrag: (drag: Drag) => void): () => void {
  const report = (name: TauriEvent, phase: Drag["phase"]) =>
    listen<{ paths?: string[] } | null>(name, ({ payload }) => onDrag({ phase, paths: payload?.paths ?? [] }));
  const listening = [
    report(TauriEvent.DRAG_ENTER, "over"),
    report(TauriEvent.DRAG_DROP, "dropped"),
    report(TauriEvent.DRAG_LEAVE, "left"),
  ];
  return () => {
    for (const listener of listening) listener.then((stop) => stop()).catch(reportError);
  };
}
