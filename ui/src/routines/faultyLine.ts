interface Written {
  steps?: unknown;
}

/** Where in a routine's `text` the line or the step is that an error's cause names, if it names one. */
export function faultyLine(text: string, cause: string): { index: number; start: number; end: number } | undefined {
  const [, step] = /\bstep (\d+(?:\.\d+)*)/i.exec(cause) ?? [];
  const [, named] = /\bline (\d+)/i.exec(cause) ?? [];
  const index = named === undefined && step !== undefined ? lineOfStep(text, step) : Number(named) - 1;
  const lines = text.split("\n");
  const line = lines[index];
  if (line === undefined) return undefined;
  const start = lines.slice(0, index).reduce((sum, earlier) => sum + earlier.length + 1, 0);
  return { index, start, end: start + line.length };
}

/** Each step has one "do". If they do not tally, no line is better than a wrong one. */
function lineOfStep(text: string, step: string): number {
  try {
    const numbers = numbersIn(JSON.parse(text), "");
    const deeds = [...text.matchAll(/(?<!\\)"do"\s*:/g)];
    const found = deeds.length === numbers.length ? deeds[numbers.indexOf(step)] : undefined;
    return found ? text.slice(0, found.index).split("\n").length - 1 : -1;
  } catch {
    return -1;
  }
}

function numbersIn({ steps }: Written, prefix: string): string[] {
  if (!Array.isArray(steps)) return [];
  return steps.flatMap((step, index) => [`${prefix}${index + 1}`, ...numbersIn(step, `${prefix}${index + 1}.`)]);
}
