// biome-ignore lint/suspicious/noControlCharactersInRegex: these are what it is for.
const ESCAPE_SEQUENCE = /\x1b\[[0-9;?]*[A-Za-z]/g;

/** Without colour codes, and with a line that redraws itself, as a progress bar does, in its last state. */
export function asOnATerminal(output: string): string {
  const lines = output.replace(ESCAPE_SEQUENCE, "").trimEnd().split("\n");
  return lines.map((line) => line.split("\r").findLast(Boolean) ?? "").join("\n");
}
