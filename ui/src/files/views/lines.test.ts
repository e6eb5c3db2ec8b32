import { expect, test } from "vitest";
import { blocksOf, type Line } from "./lines";

const textOf = ({ pieces }: Line) => pieces.map(({ text }) => text).join("");

test("a colour carries over the end of a line", () => {
  const lines = blocksOf('x = """a\r\nb"""\r\n', "py").flat();
  expect(lines.map(textOf)).toEqual(['x = """a', 'b"""']);
  expect(lines[1]).toEqual({ number: 2, pieces: [{ text: 'b"""', kind: "hljs-string" }] });
});

test("one endless line is cut into small blocks, between characters, and keeps one number", () => {
  const text = `a${"😀".repeat(100_000)}`;
  const blocks = blocksOf(`${text}\nlast`, "txt");
  const lines = blocks.flat();
  expect(Math.max(...blocks.map((block) => block.map(textOf).join("").length))).toBeLessThan(20_000);
  expect(lines.slice(0, -1).map(textOf).join("")).toBe(text);
  expect(lines.some((line) => /\p{Surrogate}/u.test(textOf(line)))).toBe(false);
  expect(lines.flatMap(({ number }) => number ?? [])).toEqual([1, 2]);
});
