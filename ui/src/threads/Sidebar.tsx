import { Cpu, KeyRound, PanelLeft, Route, Search, Settings, SquarePen } from "lucide-react";
import { type KeyboardEvent, useDeferredValue, useEffect, useState } from "react";
import { Button, IconButton } from "../controls/Button";
import { Logo } from "../controls/Logo";
import type { ThreadId } from "../generated/protocol";
import { execute } from "../host/commands";
import { COMPOSER_ID, focusField, SEARCH_ID } from "../shell/focus";
import { keysFor } from "../shell/shortcuts";
import { notify, openRoutines, openSettings, openThread, setUpModel, toggleThreads } from "../state/actions";
import { NEW_THREAD, selectOpenThread, useMirror, useSession } from "../state/stores";
import { groupByDay, isListed } from "./groups";
import { ThreadRow } from "./ThreadRow";
import "./Sidebar.css";

const PAGE = 100;
/** The window opens on these, and the rest of the page follows. */
const SCREENFUL = 24;

export function Sidebar() {
  const [search, setSearch] = useState("");
  const routinesShown = useSession((session) => session.routinesShown);
  const configured = useSession((session) => session.view?.configured);

  function startThread() {
    openThread(NEW_THREAD);
    focusField(COMPOSER_ID);
  }

  return (
    <nav className="sidebar" aria-label="Threads" onKeyDown={moveWithArrows}>
      <header className="panel-header">
        <Logo size={24} />
        <span className="wordmark">Errand</span>
        <IconButton label="Hide the sidebar" icon={PanelLeft} keys={keysFor("threads")} onClick={toggleThreads} />
      </header>
      <button type="button" className="sidebar-item" onClick={startThread}>
        <SquarePen />
        <span>New errand</span>
        <kbd>{keysFor("newThread")}</kbd>
      </button>
      <button type="button" className="sidebar-item" aria-current={routinesShown} onClick={() => openRoutines()}>
        <Route />
        <span>Routines</span>
        <kbd>{keysFor("routines")}</kbd>
      </button>
      <label className="sidebar-item">
        <Search />
        <input
          id={SEARCH_ID}
          type="search"
          aria-label="Search threads"
          placeholder="Search"
          maxLength={200}
          value={search}
          onChange={(event) => setSearch(event.target.value)}
          onKeyDown={(event) => event.key === "Escape" && setSearch("")}
        />
        {!search && <kbd>{keysFor("search")}</kbd>}
      </label>
      <ThreadList search={search.trim()} />
      {!configured && (
        <button type="button" className="sidebar-item" data-tone="accent" onClick={setUpModel}>
          <Cpu />
          <span>Set up a model</span>
        </button>
      )}
      <button type="button" className="sidebar-item" onClick={() => openSettings("logins")}>
        <KeyRound />
        <span>Logins</span>
      </button>
      <button type="button" className="sidebar-item" onClick={() => openSettings("model")}>
        <Settings />
        <span>Settings</span>
        <kbd>{keysFor("settings")}</kbd>
      </button>
    </nav>
  );
}

function ThreadList({ search }: { search: string }) {
  const threads = useMirror((mirror) => mirror.threads);
  const open = useMirror(selectOpenThread);
  const matches = useMatches(search);
  const now = useNow();
  const [limit, setLimit] = useState(PAGE);
  const drawn = useDeferredValue(limit, SCREENFUL);
  const listed = Object.values(threads).filter(
    (summary) => isListed(summary, open) && (matches?.has(summary.id) ?? true),
  );
  const shown = listed.sort((a, b) => b.updated_at - a.updated_at).slice(0, drawn);
  // The list is one Tab stop. The arrow keys move within it.
  const tabStop = shown.find(({ id }) => id === open) ?? shown[0];

  return (
    <div className="thread-list">
      {groupByDay(shown, now).map((group) => (
        <section key={group.name}>
          <h2>{group.name}</h2>
          <ul>
            {group.threads.map((summary) => (
              <ThreadRow key={summary.id} summary={summary} open={summary.id === open} tabStop={summary === tabStop} />
            ))}
          </ul>
        </section>
      ))}
      {listed.length > limit && (
        <Button tone="quiet" onClick={() => setLimit(limit + PAGE)}>
          Show older
        </Button>
      )}
      {listed.length === 0 && (
        <p className="thread-list-empty">
          {matches ? `Nothing matches “${search}”. Try another word.` : "Your errands will be listed here."}
        </p>
      )}
    </div>
  );
}

/** The threads that the engine finds for `search`, or null while there is no search. */
function useMatches(search: string): Set<ThreadId> | null {
  const [matches, setMatches] = useState<Set<ThreadId> | null>(null);
  useEffect(() => {
    if (!search) return setMatches(null);
    let current = true;
    const timer = setTimeout(() => {
      execute({ type: "list_threads", search }).then((found) => {
        if (current) setMatches(new Set(found.map(({ id }) => id)));
      }, notify);
    }, 120);
    return () => {
      current = false;
      clearTimeout(timer);
    };
  }, [search]);
  return search ? matches : null;
}

/** Today becomes yesterday while the window stays open. */
function useNow(): Date {
  const [now, setNow] = useState(() => new Date());
  useEffect(() => {
    const timer = setInterval(() => setNow(new Date()), 60_000);
    return () => clearInterval(timer);
  }, []);
  return now;
}

function moveWithArrows(event: KeyboardEvent<HTMLElement>) {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  const stops = [...event.currentTarget.querySelectorAll<HTMLElement>(`#${SEARCH_ID}, .thread-open`)];
  const index = stops.indexOf(event.target as HTMLElement);
  if (!step || index < 0) return;
  event.preventDefault();
  stops[index + step]?.focus();
}
