import type { SafetySettings } from "../generated/protocol";

/** The lists as they are saved. A rule left wholly blank is dropped, as it would fit every action. */
export function tidied(safety: SafetySettings): SafetySettings {
  return {
    ...safety,
    allowed_sites: filledLines(safety.allowed_sites),
    blocked_sites: filledLines(safety.blocked_sites),
    always_ask: safety.always_ask
      .map(({ site, words }) => ({ site: site.trim(), words: words.trim() }))
      .filter(({ site, words }) => site || words),
  };
}

export function filledLines(lines: string[]): string[] {
  return [...new Set(lines.map((line) => line.trim()).filter(Boolean))];
}
