// What the screens of the Routines page are built from.

import { ChevronRight, PanelLeft } from "lucide-react";
import { Fragment, type ReactNode } from "react";
import { Button, IconButton } from "../controls/Button";
import { Failed, Loading } from "../files/Placeholder";
import type { ErrandError, ThreadId } from "../generated/protocol";
import { keysFor } from "../shell/shortcuts";
import { countRoutinesChange, openRoutines, openThread, toggleThreads } from "../state/actions";
import { type RoutinesPlace, useMirror, useRemembered } from "../state/stores";
import "./parts.css";

interface PageProps {
  title: string;
  /** The screens above this one, by name. */
  above?: [string, RoutinesPlace][];
  actions?: ReactNode;
  children: ReactNode;
}

/** The title takes the focus, since whatever led here has usually left the screen. */
export function Page({ title, above = [], actions, children }: PageProps) {
  const threadsShown = useRemembered((remembered) => remembered.threadsShown);
  return (
    <main className="routines">
      <header className="panel-header">
        {!threadsShown && (
          <IconButton label="Show the sidebar" icon={PanelLeft} keys={keysFor("threads")} onClick={toggleThreads} />
        )}
        <div className="routines-path">
          {above.map(([name, place]) => (
            <Fragment key={place.routine ?? ""}>
              <Button tone="quiet" onClick={() => openRoutines(place)}>
                <bdi className="truncate">{name}</bdi>
              </Button>
              <ChevronRight />
            </Fragment>
          ))}
          <h1 ref={takeFocus} className="truncate" dir="auto" tabIndex={-1}>
            {title}
          </h1>
        </div>
        {actions}
      </header>
      {children}
    </main>
  );
}

export const takeFocus = (element: HTMLElement | null) => element?.focus();

/** In place of a screen that has not been read. */
export function Unread({ error }: { error?: ErrandError }) {
  if (!error) return <Loading>Reading</Loading>;
  return (
    <Failed error={error}>
      <Button onClick={countRoutinesChange}>Try again</Button>
    </Failed>
  );
}

export function Part({ heading, aside, children }: { heading: string; aside?: ReactNode; children: ReactNode }) {
  return (
    <section className="routine-part" aria-label={heading}>
      <header>
        <h2>{heading}</h2>
        {aside}
      </header>
      {children}
    </section>
  );
}

interface ThreadLinkProps {
  thread: ThreadId;
  label?: string;
  /** Stands in its place once the thread is deleted, which its run outlasts. */
  gone?: string;
  children: ReactNode;
}

export function ThreadLink({ thread, label, gone = "Thread deleted", children }: ThreadLinkProps) {
  const exists = useMirror((mirror) => thread in mirror.threads);
  if (!exists) return <span className="thread-gone hint">{gone}</span>;
  return (
    <Button tone="quiet" aria-label={label} onClick={() => openThread(thread)}>
      {children}
    </Button>
  );
}
