import { renderToStaticMarkup } from "react-dom/server";
import ReactMarkdown, { type Components } from "react-markdown";
import remarkGfm from "remark-gfm";
import { expect, test } from "vitest";
import type { Flag } from "../generated/protocol";
import { numbersIn, remarkCitations } from "./citations";

const COMPONENTS: Components = {
  cite: ({ className, children }) => `(${className || "open"} ${children})`,
  mark: ({ children }) => `!${children}!`,
};

function shown(text: string, flags?: Flag[]) {
  const markup = renderToStaticMarkup(
    <ReactMarkdown remarkPlugins={[remarkGfm, [remarkCitations, { citable: 3, flags }]]} components={COMPONENTS}>
      {text}
    </ReactMarkdown>,
  );
  return markup.replace(/<[^>]*>/g, "").trim();
}

test.each([
  ["Tea [1].", "Tea (open 1)."],
  ["**Tea [2, 3]**", "Tea (open 2)(open 3)"],
  ["Tea [1-3]", "Tea (open 1)(open 2)(open 3)"],
  ["Tea [1 – 2; 2][^3]", "Tea (open 1)(open 2)(open 3)"],
  ["Tea [3, 4] [0]", "Tea (open 3)(broken 4) (broken 0)"],
  ["`tins[1]` and [a]", "tins[1] and [a]"],
  ["```\ntins[1]\n```", "tins[1]"],
  ["[the list [1]](https://shop.example)", "the list [1]"],
])("a checked answer shows %j as %j", (text, expected) => {
  expect(shown(text, [])).toBe(expected);
});

test("in other replies, only brackets that name findings are citations", () => {
  expect(shown("See [1], tins[0] and [2, 2026]")).toBe("See (open 1), tins[0] and [2, 2026]");
});

test("a range never runs backwards or far", () => {
  expect(numbersIn("3-1")).toEqual([3]);
  expect(numbersIn("1-999999")).toHaveLength(21);
});

test("a flagged number is marked only as a whole, and only in its sentence", () => {
  const sentence = "It has **2** of 12, at 2.50 or 1,2 [2].";
  const flags = ["2", "[9]"].map((item) => ({ item, sentence, reason: "is not in the quotes" }));
  expect(shown(`It has 2 [1]. ${sentence} So 2 [3].`, flags)).toBe(
    "It has 2 (open 1). It has !2! of 12, at 2.50 or 1,2 (open 2). So 2 (open 3).",
  );
});
