// Errand as a program on the desktop.

import { invoke } from "@tauri-apps/api/core";

export const startsAtLogin = () => invoke<boolean>("starts_at_login");
export const setStartAtLogin = (wanted: boolean) => invoke<void>("set_start_at_login", { wanted });
