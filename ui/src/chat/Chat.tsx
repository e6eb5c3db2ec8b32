import { AppWindow, Folder, PanelLeft, UserRound } from "lucide-react";
import { useMemo } from "react";
import { Button, IconButton } from "../controls/Button";
import type { ThreadId } from "../generated/protocol";
import { PlanDock } from "../plan/PlanDock";
import { keysFor } from "../shell/shortcuts";
import { toggleThreads } from "../state/actions";
import { drivenBrowser, isBrowsing } from "../state/browsers";
import { showSide, useShownView } from "../state/side";
import { NEW_THREAD, useMirror, useRemembered } from "../state/stores";
import { Composer } from "./Composer";
import { Conversation } from "./Conversation";
import { Meter } from "./Meter";
import { Examples, Greeting } from "./NewThread";
import { type Spending, spendingOf } from "./spending";
import { transcribe } from "./transcript";
import "./Chat.css";

export function Chat({ thread }: { thread: ThreadId }) {
  const entries = useMirror(({ log }) => (log?.loaded ? log.entries : undefined));
  const activity = useMirror((mirror) => mirror.threads[thread]?.activity ?? "idle");
  const transcript = useMemo(() => entries && transcribe(entries), [entries]);
  const spending = useMemo(() => entries && spendingOf(entries), [entries]);
  const question = transcript?.pending?.question;
  const isNew = thread === NEW_THREAD;

  // The composer keeps its place in the tree, and so the focus, as a first message turns into a thread.
  return (
    <main className="chat" data-new={isNew}>
      <Header thread={thread} spending={spending} profile={transcript?.profile} />
      <div className="chat-body">
        {isNew && <Greeting />}
        {transcript && <Conversation key={thread} thread={thread} transcript={transcript} activity={activity} />}
      </div>
      <PlanDock
        key={thread}
        thread={thread}
        plan={question?.kind === "plan" ? undefined : transcript?.plan}
        running={activity === "running"}
      />
      <Composer
        thread={thread}
        activity={activity}
        question={question}
        model={transcript?.model}
        replaying={transcript?.actor !== undefined}
      />
      {isNew && <Examples />}
    </main>
  );
}

function Header({ thread, spending, profile }: { thread: ThreadId; spending?: Spending; profile?: string }) {
  const title = useMirror((mirror) => mirror.threads[thread]?.title);
  const browsing = useMirror((mirror) => isBrowsing(mirror.browsers, thread));
  const working = useMirror(
    ({ threads, browsers }) => threads[thread]?.activity === "running" && !drivenBrowser(browsers, thread),
  );
  const sideShown = useShownView(thread) !== undefined;
  const threadsShown = useRemembered((remembered) => remembered.threadsShown);

  return (
    <header className="panel-header">
      {!threadsShown && (
        <IconButton label="Show the sidebar" icon={PanelLeft} keys={keysFor("threads")} onClick={toggleThreads} />
      )}
      {title && (
        <div className="chat-title">
          <h1 className="truncate" dir="auto">
            {title}
          </h1>
          {spending && <Meter {...spending} working={working} />}
        </div>
      )}
      {profile && (
        <span className="profile-badge" title={`Browses in the profile ${profile}`}>
          <UserRound /> <bdi className="truncate">{profile}</bdi>
        </span>
      )}
      {browsing && !sideShown && (
        <Button icon={AppWindow} onClick={() => showSide(thread, "browser")}>
          Show browser
        </Button>
      )}
      {thread !== NEW_THREAD && !sideShown && (
        <IconButton
          label="Show files"
          icon={Folder}
          keys={keysFor("files")}
          onClick={() => showSide(thread, "files")}
        />
      )}
    </header>
  );
}
