import {
  Check,
  CornerDownRight,
  Hand,
  KeyRound,
  ListTodo,
  type LucideIcon,
  MessageCircleQuestion,
  Minus,
  ShieldCheck,
  X,
} from "lucide-react";
import { memo } from "react";
import { DriverButton } from "../browser/DriverButton";
import { Button } from "../controls/Button";
import { ErrorNote } from "../controls/ErrorNote";
import type { Answer, Question, QuestionKind, ThreadId } from "../generated/protocol";
import { execute } from "../host/commands";
import { COMPOSER_ID, focusField } from "../shell/focus";
import { useMirror } from "../state/stores";
import { useAttempt } from "../state/useAttempt";
import { ApprovalDetails, ApprovalRecord } from "./Approval";
import { Markdown } from "./Markdown";
import { SignInForm } from "./SignInForm";
import type { QuestionRow } from "./transcript";
import "./QuestionCard.css";

// The model writes a confirmation and Errand's rules write an approval, so the two must not look alike.
const KINDS: Record<QuestionKind, { heading: string; icon: LucideIcon; yes?: string; no?: string }> = {
  text: { heading: "Question", icon: MessageCircleQuestion },
  confirmation: { heading: "Confirmation", icon: MessageCircleQuestion },
  approval: { heading: "Permission", icon: ShieldCheck },
  personal_approval: { heading: "Permission", icon: ShieldCheck },
  credentials: { heading: "Secure sign-in", icon: KeyRound, yes: "Provided", no: "Cancelled" },
  takeover: { heading: "Over to you", icon: Hand, yes: "Done", no: "Skipped" },
  plan: { heading: "Plan", icon: ListTodo },
};

interface QuestionCardProps extends QuestionRow {
  thread: ThreadId;
  pending: boolean;
}

export const QuestionCard = memo(function QuestionCard({ thread, seq, question, answer, pending }: QuestionCardProps) {
  const sending = useAttempt();
  const { heading, icon: Icon } = KINDS[question.kind];

  function send(answer: Answer) {
    if (sending.busy) return;
    focusField(COMPOSER_ID);
    sending.run(execute({ type: "answer_question", thread, question: seq, answer }));
  }

  if (!pending && question.card) {
    return (
      <section className="question" data-pending={false} aria-label={heading}>
        <ApprovalRecord thread={thread} card={question.card}>
          <Answered question={question} answer={answer} />
        </ApprovalRecord>
      </section>
    );
  }
  return (
    <section className="question" data-pending={pending} aria-label={heading}>
      <h3>
        <Icon /> {heading}
      </h3>
      {pending && question.sign_in ? (
        <SignInForm thread={thread} question={seq} request={question.sign_in} onAnswer={send} />
      ) : (
        <>
          <Subject thread={thread} question={question} />
          {pending ? (
            <Answers thread={thread} question={question} send={send} />
          ) : (
            <Answered question={question} answer={answer} />
          )}
        </>
      )}
      {pending && sending.error && <ErrorNote error={sending.error} />}
    </section>
  );
});

function Subject({ thread, question: { kind, text, card } }: { thread: ThreadId; question: Question }) {
  if (card) return <ApprovalDetails thread={thread} card={card} />;
  if (kind === "text") return <Markdown text={text} />;
  // What is approved is shown as written: Markdown could hide part of it.
  return (
    <p className="question-text" dir="auto">
      {text}
    </p>
  );
}

interface AnswersProps {
  thread: ThreadId;
  question: Question;
  send: (answer: Answer) => void;
}

function Answers({ thread, question: { kind, options, always }, send }: AnswersProps) {
  const driver = useMirror((mirror) => mirror.browsers[thread]?.driver ?? "agent");
  if (kind === "text") {
    return (
      <div className="button-row">
        {[...new Set(options)].map((text) => (
          <Button key={text} onClick={() => send({ type: "text", text })}>
            {text}
          </Button>
        ))}
        <p className="hint">{options.length ? "Or write your own below." : "Write your answer below."}</p>
      </div>
    );
  }
  if (kind === "takeover") {
    if (driver !== "agent") return <p className="hint">Press Hand back when you are done, and Errand carries on.</p>;
    return (
      <div className="button-row">
        <DriverButton thread={thread} to="person" tone="primary" />
        <DriverButton thread={thread} to="real_window" />
        <Button tone="quiet" onClick={() => send({ type: "denied" })}>
          Skip
        </Button>
      </div>
    );
  }
  return (
    <div className="button-row">
      <Button tone="primary" onClick={() => send({ type: "approved" })}>
        Approve
      </Button>
      <Button onClick={() => send({ type: "denied" })}>Deny</Button>
      {always && (
        <Button tone="quiet" onClick={() => send({ type: "always" })}>
          {always}
        </Button>
      )}
    </div>
  );
}

function Answered({ question, answer }: { question: Question; answer?: Answer }) {
  const [Icon, text] = inWords(question, answer);
  return (
    <span className="question-answer" data-answer={answer?.type}>
      <Icon />
      <bdi>{text}</bdi>
    </span>
  );
}

function inWords({ kind }: Question, answer?: Answer): [LucideIcon, string] {
  switch (answer?.type) {
    case undefined:
      return [Minus, "Not answered"];
    case "text":
      return [CornerDownRight, answer.text];
    case "approved":
      return [Check, KINDS[kind].yes ?? "Approved"];
    case "always":
      return [Check, "Always allowed"];
    case "denied":
      return [X, KINDS[kind].no ?? "Denied"];
  }
}
