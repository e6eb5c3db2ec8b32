import { LockKeyhole, PanelsTopLeft, TriangleAlert } from "lucide-react";
import { type SubmitEvent, useEffect, useRef, useState } from "react";
import { Button } from "../controls/Button";
import { ErrorNote } from "../controls/ErrorNote";
import { CheckField, TextField } from "../controls/fields";
import { Origin } from "../controls/Origin";
import type { Answer, SignInRequest, ThreadId } from "../generated/protocol";
import { execute } from "../host/commands";
import { isUnprotected } from "../logins/origins";
import { COMPOSER_ID, focusField } from "../shell/focus";
import { useAttempt } from "../state/useAttempt";
import "./SignInForm.css";

const KEEP_NOTHING = { save: false, stay_signed_in: false };

interface SignInFormProps {
  thread: ThreadId;
  question: number;
  request: SignInRequest;
  onAnswer: (answer: Answer) => void;
}

/** What is typed here lives in this component's state only, and leaves it only for the engine. */
export function SignInForm({ thread, question, request, onAnswer }: SignInFormProps) {
  const { code_only, saved_username } = request;
  const [username, setUsername] = useState(saved_username ?? "");
  const [secret, setSecret] = useState("");
  const [keep, setKeep] = useState(code_only ? KEEP_NOTHING : { save: true, stay_signed_in: true });
  const { run, busy, error } = useAttempt();
  const form = useRef<HTMLFormElement>(null);

  // A password must not land in the message box, but someone who is writing there is not interrupted.
  useEffect(() => {
    // The message box takes the focus as a thread opens, so this comes after it.
    const timer = setTimeout(() => {
      const focused = document.activeElement as HTMLTextAreaElement | null;
      const idle = focused === document.body || (focused?.id === COMPOSER_ID && !focused.value);
      if (idle) form.current?.querySelector<HTMLElement>("input[value='']")?.focus({ preventScroll: true });
    });
    return () => clearTimeout(timer);
  }, []);

  function provide(choices: typeof keep) {
    if (busy || !form.current?.reportValidity()) return;
    const credentials = { username, secret, ...choices };
    run(execute({ type: "provide_credentials", thread, question, credentials }), () => {
      setUsername("");
      setSecret("");
      focusField(COMPOSER_ID);
    });
  }

  function submit(event: SubmitEvent) {
    event.preventDefault();
    provide(keep);
  }

  return (
    <form ref={form} className="sign-in fields" aria-label="Sign in" autoComplete="off" onSubmit={submit}>
      <Destination {...request} />
      {!code_only && (
        <TextField label="Username" value={username} onChange={({ target }) => setUsername(target.value)} />
      )}
      <TextField
        label={code_only ? "One-time code" : "Password"}
        type={code_only ? "text" : "password"}
        required
        value={secret}
        onChange={({ target }) => setSecret(target.value)}
      />
      {!code_only && (
        <div className="sign-in-choices">
          <CheckField label="Save for this site" checked={keep.save} onChange={(save) => setKeep({ ...keep, save })} />
          <CheckField
            label="Stay signed in"
            checked={keep.stay_signed_in}
            onChange={(stay_signed_in) => setKeep({ ...keep, stay_signed_in })}
          />
        </div>
      )}
      {error && (
        <ErrorNote error={error}>
          {error.code === "keyring" && (
            <>
              <Button onClick={() => provide(keep)}>Try again</Button>
              <Button onClick={() => provide(KEEP_NOTHING)}>Use once without saving</Button>
            </>
          )}
        </ErrorNote>
      )}
      <div className="button-row">
        <Button type="submit" tone="primary" busy={busy}>
          Sign in
        </Button>
        <Button onClick={() => onAnswer({ type: "denied" })}>Cancel</Button>
        {saved_username !== null && (
          <Button tone="quiet" title={saved_username} onClick={() => onAnswer({ type: "approved" })}>
            Try the saved login again
          </Button>
        )}
      </div>
    </form>
  );
}

function Destination({ origin, embedders, remote }: SignInRequest) {
  return (
    <div className="sign-in-destination">
      <Origin origin={origin} />
      <p className="sign-in-note">
        <LockKeyhole /> The model never sees your password or code.
      </p>
      {embedders.length > 0 && (
        <p className="sign-in-note">
          <PanelsTopLeft />
          <span>
            This site’s form sits in a frame on <strong>{new Intl.ListFormat("en").format(embedders)}</strong>.
          </span>
        </p>
      )}
      {remote && (
        <p className="sign-in-note" data-warning>
          <TriangleAlert /> It goes through the remote browser {remote}, and whoever runs that can read it.
        </p>
      )}
      {isUnprotected(origin) && (
        <p className="sign-in-note" data-warning>
          <TriangleAlert /> This site does not use https, so others on the network could read what you send.
        </p>
      )}
    </div>
  );
}
