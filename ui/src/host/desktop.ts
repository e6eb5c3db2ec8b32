// Errand as a program on the desktop.

import { invoke } from "@tauri-apps/api/core";
import type { Theme } from "../generated/protocol";

export const startsAtLogin = () => invoke<boolean>("starts_at_login");
export const setStartAtLogin = (wanted: boolean) => invoke<void>("set_start_at_login", { wanted });

let frameTheme: Theme = "system";

/** Colours the title bar, the menus and the system's dialogs. */
export function setFrameTheme(theme: Theme) {
  if (theme === frameTheme) return;
  frameTheme = theme;
  invoke("set_frame_theme", { theme: theme === "system" ? null : theme }).catch(reportError);
}
