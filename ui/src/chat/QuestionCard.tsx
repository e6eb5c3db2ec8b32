import {
  Check,
  CornerDownRight,
  GitFork,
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
import { Checklist } from "../plan/Checklist";
import { PlanApproval } from "../plan/PlanApproval";
import { COMPOSER_ID, focusField } from "../shell/focus";
import { browserOf } from "../state/browsers";
import { useMirror } from "../state/stores";
import { useAttempt } from "../state/useAttempt";
import { ApprovalDetails, ApprovalRecord, placeOf } from "./Approval";
import { Markdown } from "./Markdown";
import type { QuestionRow } from "./rows";
import { SignInForm } from "./SignInForm";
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

export const QuestionCard = memo(function QuestionCard(props: QuestionCardProps) {
  const { thread, seq, question, answer, plan, pending } = props;
  const { card, asker } = question;
  const sending = useAttempt();
  const { heading, icon: Icon } = KINDS[question.kind];

  function send(answer: Answer) {
    if (sending.busy) return;
    focusField(COMPOSER_ID);
    sending.run(execute({ type: "answer_question", thread, question: seq, answer }));
  }

  function body() {
    if (!pending) {
      return (
        <>
          <Subject thread={thread} question={question} />
          <Answered question={question} answer={answer} />
        </>
      );
    }
    if (plan) return <PlanApproval thread={thread} plan={plan} onAnswer={send} />;
    if (question.sign_in) {
      return <SignInForm thread={thread} question={seq} request={question.sign_in} onAnswer={send} />;
    }
    return (
      <>
        <Subject thread={thread} question={question} />
        <Answers thread={thread} question={question} send={send} />
      </>
    );
  }

  if (!pending && (card || plan)) {
    return (
      <section className="question" data-pending={false} aria-label={heading}>
        <ApprovalRecord
          answer={<Answered question={question} answer={answer} />}
          subject={card ? [card.action, placeOf(card), asker?.title] : ["The plan"]}
        >
          {plan ? <Checklist plan={plan} /> : <Subject thread={thread} question={question} />}
        </ApprovalRecord>
      </section>
    );
  }
  return (
    <section className="question" data-pending={pending} aria-label={heading}>
      <h3>
        <Icon /> {heading}
        {asker && (
          <span className="question-asker" title={`Asked by the subagent “${asker.title}”`}>
            <GitFork /> <bdi className="truncate">{asker.title}</bdi>
          </span>
        )}
      </h3>
      {body()}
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

function Answers({ thread, question: { kind, options, always, asker }, send }: AnswersProps) {
  const browser = browserOf(thread, asker?.agent);
  const driver = useMirror((mirror) => mirror.browsers[browser]?.driver ?? "agent");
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
        <DriverButton thread={browser} to="person" tone="primary" />
        <DriverButton thread={browser} to="real_window" />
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
