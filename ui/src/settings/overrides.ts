import type { SettingsView } from "../generated/protocol";

type Variable = `${"ERRAND" | "BROWSERBASE"}_${string}`;

/** Says why a field cannot be changed, if `variable` is set. */
export function overriddenBy(view: SettingsView, variable: Variable): string | undefined {
  return view.overrides.includes(variable) ? `Set by ${variable}. Unset it and restart to change this.` : undefined;
}
