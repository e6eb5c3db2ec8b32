import { AppWindow, Folder, PanelLeft, UserRound } from "lucide-react";
import { useMemo } from "react";
import { Button, IconButton } from "../controls/Button";
import type { ThreadId, Usage } from "../generated/protocol";
import { keysFor } from "../shell/shortcuts";
import { toggleThreads } from "../state/actions";
import { isOpen } from "../state/mirror";
import { showSide, useShownView } from "../state/side";
import { NEW_THREAD, useMirror, useSession } from "../state/stores";
import { Composer } from "./Composer";
import { Conversation } from "./Conversation";
import { Examples, Greeting } from "./NewThread";
import { transcribe } from "./transcript";
import "./Chat.css";

export function Chat({ thread }: { thread: ThreadId }) {
  const entries = useMirror(({ log }) => (log?.loaded ? log.entries : undefined));
  const activity = useMirror((mirror) => mirror.threads[thread]?.activity ?? "idle");
  const transcript = useMemo(() => entries && transcribe(entries), [entries]);
  const isNew = thread === NEW_THREAD;

  // The composer keeps its place in the tree, and so the focus, as a first message turns into a thread.
  return (
    <main className="chat" data-new={isNew}>
      <Header thread={thread} usage={transcript?.usage} profile={transcript?.profile} />
      <div className="chat-body">
        {isNew && <Greeting />}
        {transcript && <Conversation key={thread} thread={thread} transcript={transcript} activity={activity} />}
      </div>
      <Composer thread={thread} activity={activity} question={transcript?.pending?.question} />
      {isNew && <Examples />}
    </main>
  );
}

function Header({ thread, usage, profile }: { thread: ThreadId; usage?: Usage; profile?: string }) {
  const title = useMirror((mirror) => mirror.threads[thread]?.title);
  const browsing = useMirror((mirror) => isOpen(mirror.browsers[thread]));
  const sideShown = useShownView(thread) !== undefined;
  const threadsShown = useSession((session) => session.threadsShown);

  return (
    <header className="panel-header">
      {!threadsShown && (
        <IconButton label="Show the sidebar" icon={PanelLeft} keys={keysFor("threads")} onClick={toggleThreads} />
      )}
      {title && (
        <h1 className="truncate" dir="auto">
          {title}
        </h1>
      )}
      {profile && (
        <span className="profile-badge" title={`Browses in the profile ${profile}`}>
          <UserRound /> <bdi className="truncate">{profile}</bdi>
        </span>
      )}
      {usage && <Tokens {...usage} />}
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

const compact = new Intl.NumberFormat("en", { notation: "compact", maximumFractionDigits: 1 });
const exact = new Intl.NumberFormat("en");

function Tokens({ input_tokens, cached_tokens, output_tokens }: Usage) {
  const total = input_tokens + output_tokens;
  if (total === 0) return null;
  const [read, cached, written] = [input_tokens, cached_tokens, output_tokens].map(exact.format);
  return (
    <span className="tokens" title={`${read} read (${cached} of them cached), ${written} written`}>
      {compact.format(total)} tokens
    </span>
  );
}
