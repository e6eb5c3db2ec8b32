/** Where in `text` the line is that an error's cause names, if it names one. */
export function faultyLine(text: string, cause: string): { index: number; start: number; end: number } | undefined {
  const index = Number(/\bline (\d+)/i.exec(cause)?.[1]) - 1;
  const lines = text.split("\n");
  const line = lines[index];
  if (line === undefined) return undefined;
  const start = lines.slice(0, index).reduce((sum, earlier) => sum + earlier.length + 1, 0);
  return { index, start, end: start + line.length };
}
