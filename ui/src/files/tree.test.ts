import { expect, test } from "vitest";
import { treeRows } from "./tree";

const files = ["a.txt", "out/10.csv", "out/9.csv", "out/old/1.csv"].map((path) => ({ path, size: 5, modified_at: 0 }));
const outline = (...closed: string[]) =>
  treeRows(files, new Set(closed)).map(({ depth, name, size }) => `${" ".repeat(depth)}${name} ${size}`);

test("folders come first with their totals, and numbers sort as numbers", () => {
  expect(outline()).toEqual(["out 15", " old 5", "  1.csv 5", " 9.csv 5", " 10.csv 5", "a.txt 5"]);
});

test("a closed folder hides what is in it", () => {
  expect(outline("out")).toEqual(["out 15", "a.txt 5"]);
});
