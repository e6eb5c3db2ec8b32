import type { SettingsView } from "../generated/protocol";

/** Says why a field cannot be changed, if `variable` is set. */
export function overriddenBy(view: SettingsView, variable: `ERRAND_${string}`): string | undefined {
  return view.overrides.includes(variable) ? `Set by ${variable}. Unset it and restart to change this.` : undefined;
}
