import { Plus } from "lucide-react";
import { useMemo, useState } from "react";
import { Button } from "../controls/Button";
import { ConfirmDialog } from "../controls/ConfirmDialog";
import type { Login } from "../generated/protocol";
import { Item } from "../settings/Group";
import { changeAccounts } from "../state/actions";
import { ImportButton, ImportOutcome, useImport } from "./Import";
import { LoginEditor } from "./LoginEditor";
import { groupBySite } from "./origins";

/** Few sites show at first, so that an imported vault does not bury the rest of the page. */
const FIRST_SITES = 5;
const MORE_SITES = 100;

export function SavedLogins({ logins }: { logins: Login[] }) {
  const [search, setSearch] = useState("");
  const [limit, setLimit] = useState(FIRST_SITES);
  const [editing, setEditing] = useState<Login | "new">();
  const [removing, setRemoving] = useState<Login>();
  const importing = useImport();
  const groups = useMemo(() => groupBySite(logins, search), [logins, search]);

  return (
    <section className="saved-logins" aria-label="Saved logins">
      <div className="input-row">
        <input
          className="input"
          type="search"
          aria-label="Search logins"
          placeholder="Search by site or username"
          spellCheck={false}
          value={search}
          onChange={({ target }) => setSearch(target.value)}
        />
        <ImportButton {...importing} />
        <Button tone="primary" icon={Plus} onClick={() => setEditing("new")}>
          Add login
        </Button>
      </div>
      <ImportOutcome {...importing} />
      {groups.slice(0, limit).map(({ site, logins }) => (
        <div key={site}>
          <h4>{site}</h4>
          <ul className="items">
            {logins.map((login) => (
              <Item key={login.id} name={nameOf(login)} detail={detailOf(login)}>
                <Button tone="quiet" aria-label={`Edit ${nameOf(login)} at ${site}`} onClick={() => setEditing(login)}>
                  Edit
                </Button>
                <Button
                  tone="quiet"
                  aria-label={`Remove ${nameOf(login)} at ${site}`}
                  onClick={() => setRemoving(login)}
                >
                  Remove
                </Button>
              </Item>
            ))}
          </ul>
        </div>
      ))}
      {groups.length > limit && (
        <Button tone="quiet" onClick={() => setLimit(limit + MORE_SITES)}>
          Show more sites ({groups.length - limit})
        </Button>
      )}
      {groups.length === 0 && (
        <p className="no-items">
          {logins.length
            ? `No login matches “${search.trim()}”. Try another word.`
            : "No logins yet. Add one, or import the CSV export of Chrome, Firefox, Bitwarden or 1Password."}
        </p>
      )}
      {editing && <LoginEditor login={editing === "new" ? undefined : editing} onClose={() => setEditing(undefined)} />}
      {removing && (
        <ConfirmDialog
          question="Remove this login?"
          action="Remove login"
          onConfirm={() => changeAccounts({ type: "remove_login", id: removing.id })}
          onClose={() => setRemoving(undefined)}
        >
          The password of “<bdi>{nameOf(removing)}</bdi>” at {removing.origins[0]} will be erased from the keyring. This
          cannot be undone.
        </ConfirmDialog>
      )}
    </section>
  );
}

function nameOf({ username }: Login): string {
  return username || "No username";
}

function detailOf({ origins, has_totp, stay_signed_in }: Login): string {
  return [
    origins.join(", ").replaceAll("https://", ""),
    has_totp && "One-time codes",
    stay_signed_in && "Stays signed in",
  ]
    .filter(Boolean)
    .join(" · ");
}
