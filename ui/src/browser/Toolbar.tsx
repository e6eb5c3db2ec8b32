// The tabs and the address bar. They can be worked only when given `send`, which is while the person is in control.

import { ArrowLeft, ArrowRight, Globe, Plus, RotateCw, X } from "lucide-react";
import { type KeyboardEvent, useState } from "react";
import { IconButton } from "../controls/Button";
import { CopyButton } from "../controls/CopyButton";
import { Spinner } from "../controls/Spinner";
import { isComposing } from "../controls/TextArea";
import type { Tab } from "../generated/protocol";
import { ADDRESS_ID, focusField, PAGE_ID } from "../shell/focus";
import type { Send } from "./usePageInput";

export function TabStrip({ tabs, send }: { tabs: Tab[]; send?: Send }) {
  function openTab() {
    send?.({ type: "new_tab" });
    focusField(ADDRESS_ID);
  }

  return (
    <div className="live-tabs">
      <ul aria-label="Tabs">
        {tabs.map((tab, index) => (
          // biome-ignore lint/suspicious/noArrayIndexKey: a tab is known only by its place.
          <TabItem key={index} tab={tab} index={index} closable={tabs.length > 1} send={send} />
        ))}
      </ul>
      {send && <IconButton label="New tab" icon={Plus} onClick={openTab} />}
    </div>
  );
}

function TabItem({ tab, index, closable, send }: { tab: Tab; index: number; closable: boolean; send?: Send }) {
  const name = tab.title || tab.url || "New tab";
  return (
    <li aria-current={tab.active} title={tab.title}>
      <button type="button" className="live-tab" disabled={!send} onClick={() => send?.({ type: "select_tab", index })}>
        {tab.loading ? <Spinner /> : <Globe />}
        <bdi className="truncate">{name}</bdi>
      </button>
      {send && closable && (
        <IconButton label={`Close the tab ${name}`} icon={X} onClick={() => send({ type: "close_tab", index })} />
      )}
    </li>
  );
}

export function AddressBar({ url, send }: { url: string; send?: Send }) {
  return (
    <div className="live-address">
      {send ? (
        <>
          <IconButton label="Back" icon={ArrowLeft} onClick={() => send({ type: "back" })} />
          <IconButton label="Forward" icon={ArrowRight} onClick={() => send({ type: "forward" })} />
          <IconButton label="Reload" icon={RotateCw} onClick={() => send({ type: "reload" })} />
          <AddressField url={url} send={send} />
        </>
      ) : (
        <Address url={url} />
      )}
      <CopyButton label="Copy the address" text={url} />
    </div>
  );
}

/** Sets the host apart, as it is what tells a site from its imitation. */
function Address({ url }: { url: string }) {
  const parsed = /^https?:/.test(url) && URL.canParse(url) ? new URL(url) : null;
  return (
    <p className="truncate" title={url}>
      {parsed?.protocol === "http:" && "http://"}
      {parsed && <strong>{parsed.host}</strong>}
      {parsed ? parsed.pathname + parsed.search + parsed.hash : url}
    </p>
  );
}

/** Shows the page's real address whenever it is not being edited. */
function AddressField({ url, send }: { url: string; send: Send }) {
  const [typed, setTyped] = useState<string>();
  const shown = typed ?? (url === "about:blank" ? "" : url);

  function onKeyDown(event: KeyboardEvent) {
    if (isComposing(event) || (event.key !== "Enter" && event.key !== "Escape")) return;
    event.preventDefault();
    if (event.key === "Enter" && shown.trim()) send({ type: "navigate", address: shown.trim() });
    focusField(PAGE_ID);
  }

  return (
    <input
      id={ADDRESS_ID}
      aria-label="Address"
      placeholder="Type an address"
      autoComplete="off"
      spellCheck={false}
      value={shown}
      onChange={({ target }) => setTyped(target.value)}
      onFocus={({ target }) => target.select()}
      onBlur={() => setTyped(undefined)}
      onKeyDown={onKeyDown}
    />
  );
}
