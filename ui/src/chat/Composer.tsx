import { ArrowUp, Cpu, Paperclip, Square } from "lucide-react";
import { useEffect, useRef } from "react";
import { Button, IconButton } from "../controls/Button";
import { ErrorNote } from "../controls/ErrorNote";
import { focusAtEnd, TextArea } from "../controls/TextArea";
import { AttachedFiles, AttachRefusal, DropTarget } from "../files/Attaching";
import { attachChosen, attachPasted, useAttachments } from "../files/attachments";
import type { Activity, ApproveMode, ModelChoice, Question, ThreadId } from "../generated/protocol";
import { ThreadModelPicker } from "../settings/ThreadModelPicker";
import { COMPOSER_ID, focusField } from "../shell/focus";
import { keysFor } from "../shell/shortcuts";
import { openSettings, perform, sendDraft, setDraft, setUpModel } from "../state/actions";
import { setSwitches } from "../state/modes";
import { NEW_THREAD, useRemembered, useSession } from "../state/stores";
import { useAttempt } from "../state/useAttempt";
import { BrowserNotices } from "./BrowserNotices";
import { Modes } from "./Modes";
import { ProfilePicker } from "./ProfilePicker";
import "./Composer.css";

/** The default mode goes without saying. */
const APPROVAL_REMINDERS: Partial<Record<ApproveMode, string>> = {
  every: "Asks every time",
  all: "Approves everything",
  none: "Denies everything",
};

interface ComposerProps {
  thread: ThreadId;
  activity: Activity;
  question?: Question;
  /** The model of the thread's latest run, unless that was the one in Settings. */
  model?: ModelChoice;
  /** A routine is under way, which takes no message. */
  replaying: boolean;
}

export function Composer(props: ComposerProps) {
  const { thread, activity, question, model, replaying } = props;
  const configured = useSession((session) => session.view?.configured);
  const closed = replaying && question?.kind !== "text";
  const draft = useRemembered((remembered) => remembered.drafts[thread] ?? "");
  const hasFiles = useAttachments(({ attached }) => Boolean(attached[thread]?.length));
  const settings = useSession((session) => session.view?.settings);
  const chosen = useSession((session) => session.switches[thread]?.model);
  const reminder = settings && APPROVAL_REMINDERS[settings.approve];
  const { run, reset, busy, error } = useAttempt();
  const field = useRef<HTMLTextAreaElement>(null);

  // biome-ignore lint/correctness/useExhaustiveDependencies: this is about the thread changing, whichever it is.
  useEffect(() => {
    reset();
    focusAtEnd(field.current);
  }, [thread]);

  function send() {
    if (draft.trim() && !busy && !closed) {
      if (configured) run(sendDraft(thread));
      else setUpModel();
    }
    focusField(COMPOSER_ID);
  }

  function stop() {
    perform({ type: "stop", thread });
    focusField(COMPOSER_ID);
  }

  return (
    <div className="column composer">
      <BrowserNotices thread={thread} />
      {error && <ErrorNote error={error} />}
      <AttachRefusal thread={thread} />
      <DropTarget thread={thread} />
      <div className="composer-box">
        <AttachedFiles thread={thread} />
        <TextArea
          ref={field}
          id={COMPOSER_ID}
          aria-label="Message"
          placeholder={hasFiles && !question ? "Say what to do with the files" : invitation(props, configured)}
          value={draft}
          onChange={(event) => setDraft(thread, event.target.value)}
          onPaste={(event) => attachPasted(thread, event)}
          onEnter={send}
        />
        <div className="composer-bar">
          <IconButton
            label="Attach files"
            icon={Paperclip}
            keys={keysFor("attach")}
            onClick={() => attachChosen(thread)}
          />
          {settings && configured && activity === "idle" && <Modes thread={thread} defaults={settings} />}
          <div className="composer-choices">
            {configured && !replaying && (
              <ThreadModelPicker value={chosen ?? model ?? null} onChange={(model) => setSwitches(thread, { model })} />
            )}
            {!configured && (
              <Button tone="quiet" icon={Cpu} onClick={setUpModel}>
                Set up a model
              </Button>
            )}
            {reminder && (
              <Button tone="quiet" title="Change approvals" onClick={() => openSettings("agent")}>
                <span className="truncate">{reminder}</span>
              </Button>
            )}
            {thread === NEW_THREAD && <ProfilePicker />}
          </div>
          <div className="composer-actions">
            {activity !== "idle" && (
              <Button icon={Square} title={keysFor("stop")} onClick={stop}>
                Stop
              </Button>
            )}
            <IconButton
              className="send"
              label="Send"
              keys="Enter"
              icon={ArrowUp}
              disabled={!draft.trim() || closed}
              onClick={send}
            />
          </div>
        </div>
      </div>
    </div>
  );
}

function invitation({ thread, activity, question, replaying }: ComposerProps, configured?: boolean): string {
  if (replaying && question?.kind !== "text") return "You can write once the routine has ended";
  if (!configured) return "Errands of your own need a model";
  if (question?.kind === "credentials") return "The model reads this box: no passwords here";
  if (question) return question.kind === "text" ? "Write your answer" : "Or say what to do instead";
  if (activity === "running") return "Add a detail or change course";
  return thread === NEW_THREAD ? "Describe an errand, and name the site if you know it" : "Ask for something more";
}
