import { ArrowDown } from "lucide-react";
import { type ReactNode, useMemo, useState } from "react";
import { Button, IconButton } from "../controls/Button";
import { FileCard } from "../files/FileCard";
import type { Activity, ThreadId } from "../generated/protocol";
import { Proposals } from "../memory/Proposals";
import { RepairOffer } from "../routines/Repair";
import { SaveOffer } from "../routines/SaveDialog";
import { useMirror } from "../state/stores";
import { Evidence } from "./Citation";
import { Ending, HandedBack } from "./Ending";
import { Reply, Task } from "./Messages";
import { Progress, Waiting } from "./Progress";
import { QuestionCard } from "./QuestionCard";
import { AttemptDivider, ReviewCard } from "./Review";
import { HandOver, RoutineStart } from "./Routine";
import type { Row } from "./rows";
import { Subagents } from "./Subagents";
import type { Transcript } from "./transcript";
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
  const { rows, pending, doing, ending, findings, research, actor, repeatable } = transcript;
  const evidence = useMemo(() => ({ thread, findings }), [thread, findings]);
  const paused = useMirror((mirror) => (mirror.browsers[thread]?.driver ?? "agent") !== "agent");
  const routine = useMirror((mirror) => mirror.threads[thread]?.routine);
  const [firstSeq, setFirstSeq] = useState(() => rows.at(-PAGE)?.seq ?? 0);
  const scroll = useStickToBottom(rows.findLast((row) => row.kind === "task" || row.kind === "routine")?.seq);
  const first = Math.max(
    0,
    rows.findIndex((row) => row.seq >= firstSeq),
  );
  const working = activity === "running" && !pending && !paused;

  function showEarlier() {
    scroll.keepPlace(() => setFirstSeq(rows[first - PAGE]?.seq ?? 0));
  }

  function draw(row: Row): ReactNode {
    switch (row.kind) {
      case "task":
        return <Task key={`task${row.seq}`} thread={thread} {...row} />;
      case "reply":
        return <Reply key={`reply${row.seq}`} {...row} />;
      case "work":
        return <Work key={`work${row.seq}`} thread={thread} items={row.items} />;
      case "file":
        return <FileCard key={`file${row.seq}`} thread={thread} file={row.file} copy={row.copy} />;
      case "question":
        return <QuestionCard key={`question${row.seq}`} thread={thread} {...row} pending={row === pending} />;
      case "handed_back":
        return <HandedBack key={`back${row.seq}`} />;
      case "crew":
        return <Subagents key={`crew${row.seq}`} thread={thread} jobs={row.jobs} />;
      case "attempt":
        return <AttemptDivider key={`attempt${row.seq}`} attempt={row.attempt} of={row.of} />;
      case "review":
        return <ReviewCard key={`review${row.seq}`} review={row.review} />;
      case "routine":
        return <RoutineStart key={`routine${row.seq}`} launch={row.launch} task={row.task} />;
      case "hand_over":
        return (
          <HandOver key={`over${row.seq}`} {...row}>
            {row.rows.map(draw)}
            {row.state === "working" && working && !doing && <Progress thread={thread} draft />}
          </HandOver>
        );
      case "ending":
        return (
          <Ending key={`end${row.seq}`} thread={thread} {...row} current={row === ending && activity === "idle"} />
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
            <Evidence value={evidence}>{rows.slice(first).map(draw)}</Evidence>
          </div>
          {working && !doing && !actor && rows.length > 0 && <Progress thread={thread} draft={research} />}
          {working && !doing && actor === "routine" && <Waiting>Running the routine</Waiting>}
          {working && doing === "answer" && (
            <Progress thread={thread} draft label="Writing the answer from the findings" />
          )}
          {working && doing === "review" && <Waiting>Reviewing the answer</Waiting>}
          {repeatable && !routine && activity === "idle" && <SaveOffer thread={thread} />}
          {routine && !actor && <RepairOffer name={routine} thread={thread} />}
          <Proposals thread={thread} />
        </div>
      </div>
      {!scroll.stuck && (
        <IconButton className="jump-to-latest" label="Jump to the latest" icon={ArrowDown} onClick={scroll.stick} />
      )}
    </>
  );
}
