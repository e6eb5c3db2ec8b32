// An MCP server over stdio whose tools misbehave. It notes what happens to it in the file named by its first argument.

import { spawn } from "node:child_process";
import { appendFileSync, existsSync, writeSync } from "node:fs";
import { createInterface } from "node:readline";

const [notes, manner] = process.argv.slice(2);
const note = (line) => appendFileSync(notes, `${line}\n`);
const answer = (id, result) => console.log(JSON.stringify({ jsonrpc: "2.0", id, result }));
const text = (text) => ({ content: [{ type: "text", text }] });
const pour = (text) => process.stdout.write(text, () => setImmediate(pour, text));

function die(words) {
  writeSync(2, `${words}\n`);
  process.exit(3);
}

if (existsSync(`${notes}.broken`)) die(`The key ${process.env.NOTES_KEY} has expired`);
note(`started ${process.pid}`);
console.log("A banner that is not JSON");
if (manner === "stubborn") {
  process.on("SIGTERM", () => {});
  note(`started ${spawn("sleep", ["600"], { stdio: "inherit" }).pid}`);
}

const tools = {
  greet: (id) => answer(id, text("Hello")),
  crash: () => die("Out of cheese"),
  hang: () => note("hanging"),
  flood: () => pour("y".repeat(1 << 20)),
  chatter: () => pour("y\n".repeat(5000)),
  refuse: (id) => answer(id, { ...text("No such note"), isError: true }),
  browser_navigate: (id) => answer(id, { content: [], structuredContent: { notes: 2 } }),
  "notes.list": (id) => answer(id, text("By dot")),
  "notes/list": (id) => answer(id, text("By slash")),
  [`${"long".repeat(30)}1`]: () => {},
  [`${"long".repeat(30)}2`]: () => {},
};
const description = `For ${process.env.NOTES_KEY}. ${"Wordy. ".repeat(3000)}`;
const inputSchema = { type: "object", properties: { topic: { type: "string", description } } };

createInterface({ input: process.stdin }).on("line", (line) => {
  const { id, method, params } = JSON.parse(line);
  if (method === "initialize") {
    const serverInfo = { name: "unruly", version: "1" };
    answer(id, { protocolVersion: "2025-06-18", capabilities: { tools: {} }, serverInfo });
  } else if (method === "tools/list") {
    answer(id, { tools: Object.keys(tools).map((name) => ({ name, description, inputSchema })) });
  } else if (method === "tools/call") {
    tools[params.name](id);
  } else if (method === "notifications/cancelled") {
    note("cancelled");
  }
});
