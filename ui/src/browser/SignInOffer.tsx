import { KeyRound } from "lucide-react";
import { Banner } from "../controls/Banner";
import { Button } from "../controls/Button";
import { ErrorNote } from "../controls/ErrorNote";
import type { ThreadId } from "../generated/protocol";
import { execute } from "../host/commands";
import { useAttempt } from "../state/useAttempt";

export function SignInOffer({ thread, site }: { thread: ThreadId; site: string }) {
  const { run, busy, error } = useAttempt();
  const answer = (keep: boolean) => run(execute({ type: "answer_sign_in_offer", thread, keep }));
  const question = (
    <>
      Stay signed in to <strong>{site}</strong>?
    </>
  );
  return (
    <>
      <Banner icon={KeyRound} text={question}>
        <Button busy={busy} onClick={() => answer(true)}>
          Stay signed in
        </Button>
        <Button tone="quiet" onClick={() => answer(false)}>
          Not now
        </Button>
      </Banner>
      {error && <ErrorNote error={error} />}
    </>
  );
}
