import { type SubmitEvent, useState } from "react";
import { Button } from "../controls/Button";
import { ConfirmDialog } from "../controls/ConfirmDialog";
import { ErrorNote } from "../controls/ErrorNote";
import { Group, Item } from "../settings/Group";
import { changeAccounts } from "../state/actions";
import { useAttempt } from "../state/useAttempt";

export function Profiles({ profiles }: { profiles: string[] }) {
  const [name, setName] = useState("");
  const [deleting, setDeleting] = useState<string>();
  const { run, busy, error } = useAttempt();

  function create(event: SubmitEvent) {
    event.preventDefault();
    run(changeAccounts({ type: "create_profile", name: name.trim() }), () => setName(""));
  }

  return (
    <Group
      heading="Profiles"
      hint="A profile is a browser that remembers everything, for sites that a kept sign-in is not enough for. Choose one when you start an errand."
    >
      {profiles.length > 0 && (
        <ul className="items">
          {profiles.map((profile) => (
            <Item key={profile} name={profile}>
              <Button tone="quiet" aria-label={`Delete the profile ${profile}`} onClick={() => setDeleting(profile)}>
                Delete
              </Button>
            </Item>
          ))}
        </ul>
      )}
      <form className="fields" onSubmit={create}>
        <div className="input-row">
          <input
            className="input"
            aria-label="Profile name"
            placeholder="A name, such as work"
            autoComplete="off"
            value={name}
            onChange={({ target }) => setName(target.value)}
          />
          <Button type="submit" busy={busy} disabled={!name.trim()}>
            {error?.code === "keyring" ? "Try again" : "Create profile"}
          </Button>
        </div>
        {error && <ErrorNote error={error} />}
      </form>
      {deleting && (
        <ConfirmDialog
          question="Delete this profile?"
          action="Delete profile"
          onConfirm={() => changeAccounts({ type: "delete_profile", name: deleting })}
          onClose={() => setDeleting(undefined)}
        >
          “<bdi>{deleting}</bdi>” will be erased, with its sign-ins and all else that sites stored in it. This cannot be
          undone.
        </ConfirmDialog>
      )}
    </Group>
  );
}
