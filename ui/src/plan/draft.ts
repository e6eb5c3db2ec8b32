// A plan while the person edits it.

import type { Todo } from "../generated/protocol";

export const MOST_ITEMS = 100;
export const LONGEST_ITEM = 500;

export interface Item extends Todo {
  /** Stays with the item as it is moved and reworded. */
  id: number;
  /** Its words when the editing began. A new item has none. */
  was?: string;
}

export const toItems = (plan: Todo[]): Item[] => plan.map((todo, id) => ({ ...todo, id, was: todo.content }));

export function blankItem(items: Item[]): Item {
  return { id: Math.max(-1, ...items.map(({ id }) => id)) + 1, content: "", status: "pending", parallel: false };
}

export function moved(items: Item[], id: number, to: number): Item[] {
  const item = items.find((item) => item.id === id);
  if (!item || to < 0 || to >= items.length || items[to] === item) return items;
  return items.filter((other) => other !== item).toSpliced(to, 0, item);
}

/** The person's items, with the progress that the model has made on them meanwhile. */
export function withProgress(items: Item[], latest: Todo[]): Item[] {
  const unmatched = [...latest];
  const statuses = new Map<number, Todo["status"] | undefined>();
  // Items with the same words are matched in their first order.
  for (const { id, was } of items.toSorted((a, b) => a.id - b.id)) {
    const index = unmatched.findIndex(({ content }) => content === was);
    if (index >= 0) statuses.set(id, unmatched.splice(index, 1)[0]?.status);
  }
  return items.map((item) => ({ ...item, status: statuses.get(item.id) ?? item.status }));
}

export function toPlan(items: Item[]): Todo[] {
  const todos = items.map(({ content, status, parallel }) => ({ content: content.trim(), status, parallel }));
  return todos.filter(({ content }) => content);
}

/** Whatever their progress. */
export function sameItems(a: Todo[], b: Todo[]): boolean {
  return (
    a.length === b.length &&
    a.every(({ content, parallel }, index) => content === b[index]?.content && parallel === b[index]?.parallel)
  );
}

/** Where an item stands among neighbours that can run side by side. One alone has nothing to run beside. */
export function placeInGroup(plan: Todo[], index: number): "first" | "middle" | "last" | undefined {
  const [before, own, after] = [index - 1, index, index + 1].map((place) => plan[place]?.parallel);
  if (!own || !(before || after)) return undefined;
  if (before && after) return "middle";
  return before ? "last" : "first";
}
