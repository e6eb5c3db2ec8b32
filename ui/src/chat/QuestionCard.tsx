import { Check, CornerDownRight, MessageCircleQuestion, Minus, ShieldCheck, X } from "lucide-react";
import { memo } from "react";
import { Button } from "../controls/Button";
import { ErrorNote } from "../controls/ErrorNote";
import type { Answer, QuestionKind, ThreadId } from "../generated/protocol";
import { execute } from "../host/commands";
import { COMPOSER_ID, focusField } from "../shell/focus";
import { useAttempt } from "../state/useAttempt";
import { Markdown } from "./Markdown";
import type { QuestionRow } from "./transcript";
import "./QuestionCard.css";

// The model writes a confirmation and Errand's rules write an approval, so the two must not look alike.
const HEADINGS: Record<QuestionKind, string> = {
  text: "Question",
  confirmation: "Confirmation",
  approval: "Permission",
};

interface QuestionCardProps extends QuestionRow {
  thread: ThreadId;
  pending: boolean;
}

export const QuestionCard = memo(function QuestionCard({ thread, seq, question, answer, pending }: QuestionCardProps) {
  const sending = useAttempt();
  const Icon = question.kind === "approval" ? ShieldCheck : MessageCircleQuestion;

  function send(answer: Answer) {
    if (sending.busy) return;
    focusField(COMPOSER_ID);
    sending.run(execute({ type: "answer_question", thread, question: seq, answer }));
  }

  return (
    <section className="question" data-pending={pending} aria-label={HEADINGS[question.kind]}>
      <h3>
        <Icon /> {HEADINGS[question.kind]}
      </h3>
      {question.kind === "text" ? (
        <Markdown text={question.text} />
      ) : (
        // What is approved is shown as written: Markdown could hide part of it.
        <p className="question-text" dir="auto">
          {question.text}
        </p>
      )}
      {!pending ? (
        <Answered answer={answer} />
      ) : question.kind === "text" ? (
        <div className="button-row">
          {[...new Set(question.options)].map((text) => (
            <Button key={text} onClick={() => send({ type: "text", text })}>
              {text}
            </Button>
          ))}
          <p className="hint">{question.options.length ? "Or write your own below." : "Write your answer below."}</p>
        </div>
      ) : (
        <div className="button-row">
          <Button tone="primary" onClick={() => send({ type: "approved" })}>
            Approve
          </Button>
          <Button onClick={() => send({ type: "denied" })}>Deny</Button>
        </div>
      )}
      {pending && sending.error && <ErrorNote error={sending.error} />}
    </section>
  );
});

function Answered({ answer }: { answer?: Answer }) {
  const [Icon, text] = !answer
    ? [Minus, "Not answered"]
    : answer.type === "text"
      ? [CornerDownRight, answer.text]
      : answer.type === "approved"
        ? [Check, "Approved"]
        : [X, "Denied"];
  return (
    <p className="question-answer" data-answer={answer?.type}>
      <Icon />
      <bdi>{text}</bdi>
    </p>
  );
}
