import { useState } from "react";
import { Button } from "../controls/Button";
import { ErrorNote } from "../controls/ErrorNote";
import { day } from "../controls/formats";
import type { SignIn } from "../generated/protocol";
import { Group, Item } from "../settings/Group";
import { changeAccounts } from "../state/actions";
import { useAttempt } from "../state/useAttempt";

export function SignIns({ signIns }: { signIns: SignIn[] }) {
  const [leaving, setLeaving] = useState("");
  const { run, busy, error } = useAttempt();

  function signOut(site: string) {
    setLeaving(site);
    run(changeAccounts({ type: "sign_out", site }));
  }

  return (
    <Group heading="Kept sign-ins" hint="Errand stays signed in to these sites, across errands and restarts.">
      {signIns.length === 0 ? (
        <p className="no-items">None yet. Choose “Stay signed in” when you sign in to a site.</p>
      ) : (
        <ul className="items">
          {signIns.map(({ site, updated_at }) => (
            <Item key={site} name={site} detail={`Updated ${day.format(updated_at)}`}>
              <Button
                tone="quiet"
                aria-label={`Sign out of ${site}`}
                busy={busy && leaving === site}
                onClick={() => signOut(site)}
              >
                Sign out
              </Button>
            </Item>
          ))}
        </ul>
      )}
      {error && (
        <ErrorNote error={error}>
          <Button onClick={() => signOut(leaving)}>Try again</Button>
        </ErrorNote>
      )}
    </Group>
  );
}
