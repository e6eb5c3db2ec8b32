import { useLayoutEffect } from "react";
import type { Theme } from "../generated/protocol";
import { setFrameTheme } from "../host/desktop";

export function useTheme(theme: Theme) {
  useLayoutEffect(() => showTheme(theme), [theme]);
}

export function showTheme(theme: Theme) {
  document.documentElement.dataset.theme = theme;
  setFrameTheme(theme);
}
