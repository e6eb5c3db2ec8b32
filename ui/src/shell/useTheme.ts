import { useLayoutEffect } from "react";
import type { Theme } from "../generated/protocol";

export function useTheme(theme: Theme) {
  useLayoutEffect(() => showTheme(theme), [theme]);
}

export function showTheme(theme: Theme) {
  document.documentElement.dataset.theme = theme;
}
