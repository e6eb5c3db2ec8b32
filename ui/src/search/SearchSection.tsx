import { type KeyboardEvent, useState } from "react";
import { Button } from "../controls/Button";
import { ErrorNote } from "../controls/ErrorNote";
import { Choices, TextField } from "../controls/fields";
import type { SearchService } from "../generated/protocol";
import { execute } from "../host/commands";
import type { SectionProps } from "../settings/section";
import { useAttempt } from "../state/useAttempt";

const SERVICES: { value: SearchService; label: string; hint: string }[] = [
  { value: "duckduckgo", label: "DuckDuckGo", hint: "Needs no account. It may turn away many searches in a row." },
  { value: "searxng", label: "SearXNG", hint: "A server of your own, with its JSON format switched on." },
  { value: "brave", label: "Brave Search", hint: "Needs a key for its API." },
];

export function SearchSection({ draft: { search }, change }: SectionProps) {
  return (
    <>
      <h3>Web search</h3>
      <Choices
        label="Search service"
        value={search.service}
        options={SERVICES}
        onChange={(service) => change({ search: { ...search, service } })}
      />
      {search.service === "searxng" && (
        <TextField
          label="Address of your SearXNG"
          placeholder="http://localhost:8888"
          required
          value={search.searxng_url}
          onChange={({ target }) => change({ search: { ...search, searxng_url: target.value } })}
        />
      )}
      {search.service === "brave" && <BraveKey />}
      <p className="hint">ERRAND_SEARCH_URL or ERRAND_BRAVE_KEY, where set, takes the place of this choice.</p>
    </>
  );
}

function BraveKey() {
  const [key, setKey] = useState("");
  const [stored, setStored] = useState(false);
  const { run, busy, error } = useAttempt();
  const store = () =>
    run(execute({ type: "save_search_key", key }), () => {
      setKey("");
      setStored(true);
    });

  function onKeyDown(event: KeyboardEvent) {
    if (event.key !== "Enter") return;
    event.preventDefault();
    if (key.trim()) store();
  }

  return (
    <div className="field">
      <label htmlFor="brave-key">Key for Brave Search</label>
      <div className="input-row">
        <input
          // Save does not store the key, so it would be lost without a word.
          ref={(input) => input?.setCustomValidity(key.trim() ? "Press “Store key” first." : "")}
          id="brave-key"
          className="input"
          type="password"
          autoComplete="off"
          value={key}
          onChange={({ target }) => setKey(target.value)}
          onKeyDown={onKeyDown}
        />
        <Button busy={busy} disabled={!key.trim()} onClick={store}>
          Store key
        </Button>
      </div>
      <p className="hint" role="status">
        {stored
          ? "The key is in your system keyring."
          : "It is kept in your system keyring, in place of any earlier one."}
      </p>
      {error && <ErrorNote error={error} />}
    </div>
  );
}
