import { expect, test } from "vitest";
import { afterKey, afterTyping } from "./listKeys";

const options = ["Choose", "Denmark", "Finland", "Fiji", "France"].map((label) => ({
  label,
  selected: false,
  disabled: label === "Choose" || label === "Finland",
}));

test("arrows pass over disabled options and stop at the ends", () => {
  const keys = ["ArrowDown", "ArrowUp", "End", "Home", "x"];
  expect(keys.map((key) => afterKey(options, 1, key))).toEqual([3, 1, 4, 1, undefined]);
});

test("typing finds an option, and a repeated letter goes round", () => {
  expect(afterTyping(options, 1, "F")).toBe(3);
  expect(afterTyping(options, 3, "fr")).toBe(4);
  expect(afterTyping(options, 4, "ff")).toBe(3);
  expect(afterTyping(options, 1, "z")).toBe(1);
});
