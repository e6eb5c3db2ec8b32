// Tries to pay six times through `errand mcp` with the official SDK's client, answering its questions in turn, and
// prints what happened as JSON.
// Usage: node mcp-elicitation.mjs ERRAND URL

import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { ElicitRequestSchema } from "@modelcontextprotocol/sdk/types.js";

const [command, url] = process.argv.slice(2);
const answers = [
  { action: "decline" },
  { action: "cancel" },
  new Error("the client's dialog broke"),
  { action: "accept", content: {} },
  { action: "accept", content: { always: true } },
];
const messages = [];
const client = new Client({ name: "errand-tests", version: "1.0.0" }, { capabilities: { elicitation: {} } });
client.setRequestHandler(ElicitRequestSchema, ({ params }) => {
  const answer = answers[messages.push(params.message) - 1];
  if (answer instanceof Error) throw answer;
  return answer;
});
await client.connect(new StdioClientTransport({ command, args: ["mcp"], env: process.env }));

await client.callTool({ name: "browser_navigate", arguments: { url } });
const refused = [];
while (refused.length <= answers.length) {
  refused.push(!!(await client.callTool({ name: "browser_click", arguments: { target: "h1 + button" } })).isError);
}
console.log(JSON.stringify({ messages, refused }));
await client.close();
