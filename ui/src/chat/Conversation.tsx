import { ArrowDown, Hand } from "lucide-react";
import { useState } from "react";
import { Button, IconButton } from "../controls/Button";
import { FileCard } from "../files/FileCard";
import type { Activity, ThreadId } from "../generated/protocol";
import { useMirror } from "../state/stores";
import { Ending } from "./Ending";
import { Reply, Task } from "./Messages";
import { Progress } from "./Progress";
import { QuestionCard } from "./QuestionCard";
import type { Row, Transcript } from "./transcript";
import { useStickToBottom } from "./useStickToBottom";
import { Work } from "./Work";
import "./Conversation.css";

/** A long thread opens on this many rows, and goes back by as many at a time. */
const PAGE = 60;

interface ConversationProps {
  thread: ThreadId;
  transcript: Transcript;
  activity: Activity;
}

export function Conversation({ thread, transcript, activity }: ConversationProps) {
  const { rows, pending, acting } = transcript;
  const paused = useMirror((mirror) => (mirror.browsers[thread]?.driver ?? "agent") !== "agent");
  const [firstSeq, setFirstSeq] = useState(() => rows.at(-PAGE)?.seq ?? 0);
  const scroll = useStickToBottom(rows.findLast((row) => row.kind === "task")?.seq);
  const first = Math.max(
    0,
    rows.findIndex((row) => row.seq >= firstSeq),
  );

  function showEarlier() {
    scroll.keepPlace(() => setFirstSeq(rows[first - PAGE]?.seq ?? 0));
  }

  function draw(row: Row) {
    switch (row.kind) {
      case "task":
        return <Task key={`task${row.seq}`} thread={thread} {...row} />;
      case "reply":
        return <Reply key={`reply${row.seq}`} text={row.text} final={row.final} />;
      case "work":
        return <Work key={`work${row.seq}`} thread={thread} items={row.items} />;
      case "file":
        return <FileCard key={`file${row.seq}`} thread={thread} file={row.file} copy={row.copy} />;
      case "question":
        return <QuestionCard key={`question${row.seq}`} thread={thread} {...row} pending={row === pending} />;
      case "handed_back":
        return (
          <p key={`back${row.seq}`} className="ending">
            <Hand /> You took over the browser and handed it back
          </p>
        );
      case "ending":
        return (
          <Ending key={`end${row.seq}`} thread={thread} {...row} current={row === rows.at(-1) && activity === "idle"} />
        );
    }
  }

  return (
    <>
      <div ref={scroll.scroller} className="conversation">
        <div ref={scroll.content} className="column rows">
          {first > 0 && (
            <Button tone="quiet" onClick={showEarlier}>
              Show earlier messages
            </Button>
          )}
          <div className="rows" role="log" aria-label="Conversation">
            {rows.slice(first).map(draw)}
          </div>
          {activity === "running" && !pending && !acting && !paused && <Progress thread={thread} />}
        </div>
      </div>
      {!scroll.stuck && (
        <IconButton className="jump-to-latest" label="Jump to the latest" icon={ArrowDown} onClick={scroll.stick} />
      )}
    </>
  );
}
