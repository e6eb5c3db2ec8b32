import { expect, test } from "vitest";
import type { Todo } from "../generated/protocol";
import { blankItem, moved, placeInGroup, sameItems, toItems, toPlan, withProgress } from "./draft";

const todo = (content: string, rest: Partial<Todo> = {}): Todo => ({
  content,
  status: "pending",
  parallel: false,
  ...rest,
});
const words = (plan: Todo[]) => plan.map(({ content }) => content).join("");

test("an item moves either way, but not past an end", () => {
  const items = toItems([..."abc"].map((content) => todo(content)));
  expect([2, -1, 3].map((to) => words(moved(items, 0, to)))).toEqual(["bca", "abc", "abc"]);
  expect(words(moved(items, 2, 1))).toBe("acb");
});

test("the model's progress reaches items that were moved or reworded, and undoes no edit", () => {
  const items = moved(toItems([todo("a"), todo("a"), todo("b"), todo("c")]), 0, 2).slice(0, 3);
  const edited = items.map((item) => (item.was === "b" ? { ...item, content: " B " } : item));
  const latest = [todo("a", { status: "completed" }), todo("a"), todo("b", { status: "in_progress" }), todo("c")];
  expect(toPlan(withProgress([...edited, blankItem(edited)], latest))).toEqual([
    todo("a"),
    todo("B", { status: "in_progress" }),
    todo("a", { status: "completed" }),
  ]);
});

test("progress is no change to a plan, but a mark is", () => {
  expect(sameItems([todo("a")], [todo("a", { status: "completed" })])).toBe(true);
  expect(sameItems([todo("a")], [todo("a", { parallel: true })])).toBe(false);
});

test("only neighbours form a group", () => {
  const plan = [true, false, true, true, true].map((parallel) => todo("a", { parallel }));
  expect(plan.map((_, index) => placeInGroup(plan, index))).toEqual([undefined, undefined, "first", "middle", "last"]);
});
