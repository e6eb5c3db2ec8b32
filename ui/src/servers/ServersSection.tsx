import { ChevronRight, Plus } from "lucide-react";
import { useState } from "react";
import { Button } from "../controls/Button";
import { CodeDialog } from "../controls/CodeDialog";
import { ConfirmDialog } from "../controls/ConfirmDialog";
import { counted } from "../controls/formats";
import type { ServerInfo, ServerState, ServersRequest, ServersView } from "../generated/protocol";
import { execute } from "../host/commands";
import { OnSwitch } from "../settings/OnSwitch";
import { useView } from "../settings/useView";
import { useAttempt } from "../state/useAttempt";
import "./ServersSection.css";

const EXAMPLE = JSON.stringify({ mcpServers: { notes: { command: "npx", args: ["-y", "notes-server"] } } }, null, 2);

const STATES: Record<ServerState["type"], string> = {
  off: "Off",
  idle: "Starts when needed",
  connected: "Connected",
  failed: "Failed",
};

const send = (request: ServersRequest) => execute({ type: "servers", request });

/** Everything here takes effect at once. */
export function ServersSection() {
  const { view, change, failure } = useView<ServersRequest, ServersView>(send);
  const [adding, setAdding] = useState(false);
  return (
    <>
      <h3>MCP servers</h3>
      <p className="hint">More tools, such as for your calendar or notes. Errand asks before it first uses each.</p>
      <div className="button-row">
        <Button tone="primary" icon={Plus} onClick={() => setAdding(true)}>
          Add servers
        </Button>
      </div>
      {failure}
      {view?.servers.length === 0 && (
        <p className="no-items">No servers yet. Copy the JSON from a server’s instructions, and add it here.</p>
      )}
      {Boolean(view?.servers.length) && (
        <ul className="items servers" aria-label="Servers">
          {view?.servers.map((server) => (
            <Server key={server.name} server={server} change={change} />
          ))}
        </ul>
      )}
      {adding && (
        <CodeDialog
          heading="Add MCP servers"
          label="Server JSON"
          placeholder={EXAMPLE}
          action="Connect and add"
          waiting="Connecting. A first start can take a minute or two."
          onSave={(json) => change({ type: "add", json })}
          onClose={() => setAdding(false)}
        >
          Paste the JSON from the server’s instructions. Its command runs on your computer with all your rights, so add
          only what you trust. Keys go to your system’s keyring. A server with the same name is replaced.
        </CodeDialog>
      )}
    </>
  );
}

function Server({ server, change }: { server: ServerInfo; change: (request: ServersRequest) => Promise<unknown> }) {
  const { name, summary, value_names, state } = server;
  const [removing, setRemoving] = useState(false);
  const { run, busy, error } = useAttempt();
  const [on, fault] = [state.type !== "off", error ?? (state.type === "failed" ? state.error : undefined)];
  return (
    <li>
      <div className="item switched" data-on={on}>
        <div>
          <bdi className="item-name">{name}</bdi>
          <span className="item-note server-state" data-state={state.type}>
            {STATES[state.type]}
          </span>
          <p className="hint item-code item-summary">{summary}</p>
          {value_names.length > 0 && <p className="hint">In the keyring: {value_names.join(", ")}</p>}
        </div>
        {on && (
          <Button
            tone="quiet"
            aria-label={`Refresh ${name}`}
            busy={busy}
            onClick={() => run(change({ type: "refresh", name }))}
          >
            Refresh
          </Button>
        )}
        <Button tone="quiet" aria-label={`Remove ${name}`} onClick={() => setRemoving(true)}>
          Remove
        </Button>
        <OnSwitch name={name} on={on} onChange={(on) => run(change({ type: "switch", name, on }))} />
      </div>
      {fault && (
        <p className="item-fault" role="alert">
          {fault.cause} {fault.next_step}
        </p>
      )}
      <Tools server={server} />
      {removing && (
        <ConfirmDialog
          question="Remove this server?"
          action="Remove server"
          onConfirm={() => change({ type: "remove", name })}
          onClose={() => setRemoving(false)}
        >
          Errand will forget “<bdi>{name}</bdi>”, its keys, and which of its tools you have allowed.
        </ConfirmDialog>
      )}
    </li>
  );
}

function Tools({ server: { tools, tools_left_out, state } }: { server: ServerInfo }) {
  if (tools.length === 0) return state.type === "connected" && <p className="hint server-tools">It offers no tools.</p>;
  return (
    <details className="server-tools">
      <summary>
        <ChevronRight />
        {counted(tools.length, "tool")}
        {tools_left_out > 0 && `, and ${tools_left_out} more that are past the limit`}
      </summary>
      <dl>
        {tools.map(({ name, description }) => (
          <div key={name}>
            <dt className="item-code">{name}</dt>
            <dd className="hint" dir="auto">
              {description}
            </dd>
          </div>
        ))}
      </dl>
    </details>
  );
}
