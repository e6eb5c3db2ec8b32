// A text as numbered lines of coloured pieces, in blocks that can be drawn one at a time.

import { common, createLowlight } from "lowlight";

interface Piece {
  text: string;
  /** The highlighter's class. */
  kind?: string;
}

export interface Line {
  /** Absent where a very long line carries on. */
  number?: number;
  pieces: Piece[];
}

/** In characters. */
const LONGEST_HIGHLIGHTED = 150_000;
const LONGEST_LINE = 4000;
const BLOCK = 8000;
/** A line costs about as much to draw as this many characters. */
const LINE_COST = 40;

const highlighter = createLowlight(common);
type Tree = ReturnType<typeof highlighter.highlight>["children"];

export function blocksOf(written: string, language: string): Line[][] {
  const text = written.replace(/\r\n?/g, "\n").replace(/\n$/, "");
  const coloured = text.length <= LONGEST_HIGHLIGHTED && highlighter.registered(language);
  const pieces = coloured ? flatten(highlighter.highlight(language, text).children) : [{ text }];

  let number = 1;
  let line: Line = { number, pieces: [] };
  const blocks = [[line]];
  let [lineLength, blockLength] = [0, 0];
  function startLine(next: Line) {
    blockLength += lineLength + LINE_COST;
    if (blockLength > BLOCK) {
      blocks.push([]);
      blockLength = 0;
    }
    blocks.at(-1)?.push(next);
    [line, lineLength] = [next, 0];
  }

  const stretches = new RegExp(`\\n|[^\\n]{1,${LONGEST_LINE}}`, "gu");
  for (const { text, kind } of pieces) {
    for (const stretch of text.match(stretches) ?? []) {
      if (stretch === "\n") {
        startLine({ number: ++number, pieces: [] });
        continue;
      }
      if (lineLength >= LONGEST_LINE) startLine({ pieces: [] });
      line.pieces.push({ text: stretch, kind });
      lineLength += stretch.length;
    }
  }
  return blocks;
}

function flatten(tree: Tree, kind?: string): Piece[] {
  return tree.flatMap((node) => {
    if (node.type === "element") return flatten(node.children, (node.properties.className as string[])[0]);
    return node.type === "text" ? { text: node.value, kind } : [];
  });
}
