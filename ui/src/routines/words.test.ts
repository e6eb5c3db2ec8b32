import { expect, test } from "vitest";
import { faultyLine } from "./faultyLine";
import { momentInWords, nameFrom, nameOfFile, outputInWords } from "./words";

test("a moment is named by the local calendar, not by hours apart", () => {
  const now = new Date(2026, 2, 29, 0, 10);
  expect(momentInWords(new Date(2026, 2, 28, 23, 55).getTime(), now)).toBe("yesterday at 23:55");
  expect(momentInWords(new Date(2026, 2, 30, 0, 5).getTime(), now)).toBe("tomorrow at 00:05");
  expect(momentInWords(new Date(2026, 2, 31, 9).getTime(), now)).toBe("Mar 31 at 09:00");
  expect(momentInWords(new Date(2025, 2, 29, 9).getTime(), now)).toBe("Mar 29, 2025 at 09:00");
});

test("a name is suggested from a title or a file", () => {
  expect(nameFrom("https://shop.example/a: fetch März’s invoices")).toBe("fetch März’s invoices");
  expect(nameFrom("Put the Expenses table of the wiki in a sheet")).toBe("Put the Expenses table");
  expect(nameOfFile("C:\\Saved\\bills.routine.json")).toBe("bills");
  expect(nameOfFile("/tmp/v1.2/rent 2.0.json")).toBe("rent 2.0");
});

test("many files are counted and not named", () => {
  const readings = [{ name: "order_total", text: "€5", number: 5 }];
  expect(outputInWords({ readings, files: ["/a/b.pdf"] })).toBe("Order total: €5 · b.pdf");
  expect(outputInWords({ readings: [], files: ["a", "b", "c"] })).toBe("3 files");
});

test("the line that an error names is found, if the text has it", () => {
  expect(faultyLine("{\n  oops\n}", "Expected a key at line 2 column 3.")).toEqual({ index: 1, start: 2, end: 8 });
  expect(faultyLine("{}", "Expected a key at line 2 column 3.")).toBeUndefined();
  expect(faultyLine("{}", "It has no steps.")).toBeUndefined();
});

test("a step that an error names is found by its number, within a repetition too", () => {
  const text = '{"steps": [\n{"do": "each", "steps": [\n{"do": "click"}]},\n{"do": "open"}]}';
  const lineOf = (step: string) => faultyLine(text, `In step ${step}: it has no target.`)?.index;
  expect(["1", "1.1", "2", "3"].map(lineOf)).toEqual([1, 2, 3, undefined]);
});
