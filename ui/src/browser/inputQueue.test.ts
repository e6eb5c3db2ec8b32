import { expect, test } from "vitest";
import type { BrowserInput, MouseAction } from "../generated/protocol";
import { InputQueue } from "./inputQueue";

const key = (key: string): BrowserInput => ({ type: "key", key, modifiers: [] });
const wheel = (y: number, delta_y: number): BrowserInput => ({ type: "wheel", x: 0, y, delta_x: 1, delta_y });
const mouse = (action: MouseAction, x: number, buttons = 0): BrowserInput => ({
  type: "mouse",
  action,
  x,
  y: 0,
  button: 0,
  buttons,
  clicks: 0,
  modifiers: [],
});
const pause = () => new Promise((resolve) => setTimeout(resolve));

async function sentFor(...inputs: BrowserInput[]) {
  const sent: BrowserInput[] = [];
  const queue = new InputQueue(async (input) => sent.push(input));
  for (const input of inputs) queue.push(input);
  await queue.drained();
  return sent;
}

test("an input waits for the answer to the one before, and is not merged into one already sent", async () => {
  const sent: BrowserInput[] = [];
  const answers: (() => void)[] = [];
  const queue = new InputQueue((input) => {
    sent.push(input);
    return new Promise<void>((resolve) => answers.push(resolve));
  });
  queue.push(mouse("move", 0.1));
  await pause();
  queue.push(mouse("move", 0.2));
  queue.push(mouse("move", 0.3));
  await pause();
  expect(sent).toEqual([mouse("move", 0.1)]);
  answers[0]?.();
  await pause();
  expect(sent).toEqual([mouse("move", 0.1), mouse("move", 0.3)]);
});

test("moves merge, but never across a press or a release", async () => {
  const [down, up] = [mouse("down", 0.2, 1), mouse("up", 0.4)];
  expect(
    await sentFor(mouse("move", 0.1), mouse("move", 0.2), down, mouse("move", 0.3, 1), mouse("move", 0.4, 1), up),
  ).toEqual([mouse("move", 0.2), down, mouse("move", 0.4, 1), up]);
});

test("wheel turns add up, and repeated keys all arrive", async () => {
  expect(await sentFor(wheel(0.1, 40), wheel(0.2, 60), key("a"), key("a"), wheel(0.2, 5))).toEqual([
    { ...wheel(0.2, 100), delta_x: 2 },
    key("a"),
    key("a"),
    wheel(0.2, 5),
  ]);
});

test("a failure reaches its sender only", async () => {
  const queue = new InputQueue(async ({ type }) => (type === "reload" ? Promise.reject("Blocked") : type));
  const [failed, next] = [queue.push({ type: "reload" }), queue.push(key("a"))];
  await expect(failed).rejects.toBe("Blocked");
  await expect(next).resolves.toBe("key");
});
