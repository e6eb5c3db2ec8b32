// Finds an answer's citations and flagged numbers. The engine's check reads citations in the same way.

import type { Nodes, PhrasingContent, Root } from "mdast";
import { findAndReplace, type RegExpMatchObject } from "mdast-util-find-and-replace";
import type { Flag } from "../generated/protocol";

const CITATION = /\[\^?(\d{1,6}(?:\s*[,;–-]\s*\d{1,6})*)\]/;
const LONGEST_RANGE = 20;

export interface Citing {
  /** The findings from 1 up to this one exist. */
  citable: number;
  /** Given for a checked answer. In any other text, brackets that name no finding are just brackets. */
  flags?: Flag[];
}

/** A remark plugin. It makes a `cite` of each finding cited, and a `mark` of each number that is flagged. */
export function remarkCitations({ citable, flags }: Citing) {
  const exists = (number: number) => number >= 1 && number <= citable;
  const items = (flags ?? []).map(({ item }) => item.replace(/[$()*+.?[\\\]^{|}]/g, "\\$&"));
  const wholeNumbers = items.map((item) => String.raw`(?<!\p{Nd}[.,]?)${item}(?![.,]?\p{Nd})`);
  const pattern = new RegExp([CITATION.source, ...wholeNumbers].join("|"), "gu");

  return (tree: Root, file: { toString(): string }) => {
    const source = file.toString();

    function replace(written: string, list: string | undefined, { index, stack }: RegExpMatchObject) {
      if (list === undefined) {
        const flag = flagAt(source, stack.at(-1), index, flags?.filter(({ item }) => item === written) ?? []);
        return flag ? element("mark", written, { title: `${written} ${flag.reason}` }) : false;
      }
      const numbers = numbersIn(list);
      if (!flags && !numbers.every(exists)) return false;
      return numbers.map((number) => element("cite", `${number}`, { className: exists(number) ? "" : "broken" }));
    }

    findAndReplace(tree, [pattern, replace], { ignore: ["link", "linkReference"] });
  };
}

/** The findings that a list such as "1, 3-5" names. */
export function numbersIn(list: string): number[] {
  const numbers = list.split(/[,;]/).flatMap((span) => {
    const [first = 0, last = first] = span.split(/[–-]/).map(Number);
    const length = Math.min(Math.max(last - first, 0), LONGEST_RANGE) + 1;
    return Array.from({ length }, (_, step) => first + step);
  });
  return [...new Set(numbers)];
}

/** The same number may be right in one sentence and wrong in the next. */
function flagAt(source: string, text: Nodes | undefined, index: number, flags: Flag[]): Flag | undefined {
  const offset = (text?.position?.start.offset ?? Number.NaN) + index;
  return flags.find(({ sentence }) => {
    const start = source.lastIndexOf(sentence, offset);
    return start >= 0 && offset < start + sentence.length;
  });
}

function element(hName: string, value: string, hProperties: Record<string, string>): PhrasingContent {
  return { type: "emphasis", children: [{ type: "text", value }], data: { hName, hProperties } };
}
