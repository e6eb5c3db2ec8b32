import { useCallback, useEffect } from "react";
import { Button } from "../controls/Button";
import { ErrorNote } from "../controls/ErrorNote";
import { readAccounts } from "../state/actions";
import { useSession } from "../state/stores";
import { useAttempt } from "../state/useAttempt";
import { Profiles } from "./Profiles";
import { SavedLogins } from "./SavedLogins";
import { SignIns } from "./SignIns";
import "./logins.css";

/** Unlike the rest of the settings, everything here takes effect at once. */
export function LoginsSection() {
  const accounts = useSession((session) => session.accounts);
  const { run, error } = useAttempt();
  const load = useCallback(() => void run(readAccounts()), [run]);
  useEffect(load, [load]);

  return (
    <>
      <h3>Logins</h3>
      <p className="hint">Passwords stay in your system’s keyring and go only to their own site, never to the model.</p>
      {error && (
        <ErrorNote error={error}>
          <Button onClick={load}>Try again</Button>
        </ErrorNote>
      )}
      {accounts && (
        <>
          <SavedLogins logins={accounts.logins} />
          <SignIns signIns={accounts.sign_ins} />
          <Profiles profiles={accounts.profiles} />
        </>
      )}
    </>
  );
}
