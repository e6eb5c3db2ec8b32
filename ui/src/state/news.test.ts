import { expect, test } from "vitest";
import type { Event } from "../generated/protocol";
import { withNews } from "./news";

const notice = (title: string, text: string): Event => ({ type: "notice", title, text, thread: null });

test("the window keeps the latest news of the last three routines", () => {
  const events: Event[] = [
    notice("Tea", "4"),
    notice("Lamp", "40"),
    notice("Stock", "52"),
    notice("Rent", "900"),
    notice("Stock", "9"),
    { type: "batch_changed", id: "b" },
  ];
  const told = events.reduce(withNews, []).map(({ title, text }) => `${title} ${text}`);
  expect(told).toEqual(["Lamp 40", "Rent 900", "Stock 9"]);
});
