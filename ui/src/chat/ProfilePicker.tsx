import { ChevronDown, UserRound } from "lucide-react";
import { useEffect } from "react";
import { notify, readAccounts } from "../state/actions";
import { useSession } from "../state/stores";

/** Chooses the persistent profile for a new thread. Without any profiles, there is nothing to choose. */
export function ProfilePicker() {
  const profiles = useSession((session) => session.accounts?.profiles);
  const chosen = useSession((session) => session.newThreadProfile);
  useEffect(() => {
    readAccounts().catch(notify);
  }, []);

  if (!profiles?.length) return null;
  return (
    <span className="profile-picker" data-chosen={chosen !== null}>
      <UserRound />
      <select
        aria-label="Browser profile"
        value={chosen ?? ""}
        onChange={({ target }) => useSession.setState({ newThreadProfile: target.value || null })}
      >
        <option value="">No profile</option>
        {profiles.map((name) => (
          <option key={name} value={name}>
            {name}
          </option>
        ))}
      </select>
      <ChevronDown />
    </span>
  );
}
