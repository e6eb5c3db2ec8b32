// Orders from a page through `errand mcp` with the official SDK's client, and prints what it saw as JSON.
// Usage: node mcp-client.mjs ERRAND URL

import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";

const [command, url] = process.argv.slice(2);
const client = new Client({ name: "errand-tests", version: "1.0.0" });
await client.connect(new StdioClientTransport({ command, args: ["mcp", "--approve", "all"], env: process.env }));

const call = (tool, input) => client.callTool({ name: `browser_${tool}`, arguments: input });
async function textOf(tool, input) {
  const { isError, content } = await call(tool, input);
  if (isError) throw new Error(content[0].text);
  return content[0].text;
}

const { tools } = await client.listTools();
const view = await textOf("navigate", { url });
const refOf = (name) => view.match(new RegExp(`"${name}" \\[(e\\d+)\\]`))[1];
// Playwright MCP's clients also send `element`, a description for people.
await textOf("type", { element: "Name field", target: refOf("Name"), text: "Åse" });
const clicked = await textOf("click", { target: `@${refOf("Order")}` });
const { mimeType, data } = (await call("take_screenshot", {})).content.find(({ type }) => type === "image");

console.log(
  JSON.stringify({
    server: client.getServerVersion().name,
    tools: tools.map(({ name }) => name),
    clicked,
    image: { mimeType, signature: Buffer.from(data, "base64").toString("hex", 0, 3) },
    refusal: await call("click", { target: "e999" }),
  }),
);
await client.close();
