import { type SubmitEvent, useState } from "react";
import { Button } from "../controls/Button";
import { Dialog } from "../controls/Dialog";
import { ErrorNote } from "../controls/ErrorNote";
import { CheckField, LinesField, TextField } from "../controls/fields";
import type { Login } from "../generated/protocol";
import { changeAccounts } from "../state/actions";
import { useAttempt } from "../state/useAttempt";
import { fieldsOf, type LoginFields, toDraft } from "./loginFields";

/** Adds a login, or edits the one given. Saved secrets never come back to the window, so their fields start empty. */
export function LoginEditor({ login, onClose }: { login?: Login; onClose: () => void }) {
  const [fields, setFields] = useState(() => fieldsOf(login));
  const { run, busy, error } = useAttempt();
  const set = (part: Partial<LoginFields>) => setFields({ ...fields, ...part });
  const heading = login ? "Edit login" : "New login";

  function save(event: SubmitEvent) {
    event.preventDefault();
    run(changeAccounts({ type: "save_login", login: toDraft(fields) }), onClose);
  }

  return (
    <Dialog label={heading} className="login-editor" onClose={onClose}>
      <form className="fields" autoComplete="off" onSubmit={save}>
        <h2>{heading}</h2>
        <TextField
          label="Site address"
          placeholder="https://shop.example"
          required
          value={fields.address}
          onChange={({ target }) => set({ address: target.value })}
        />
        <TextField
          label="Username"
          value={fields.username}
          onChange={({ target }) => set({ username: target.value })}
        />
        <TextField
          label="Password"
          type="password"
          placeholder={login && "Leave empty to keep the saved one"}
          required={!login}
          value={fields.password}
          onChange={({ target }) => set({ password: target.value })}
        />
        <TextField
          label="One-time code seed"
          type="password"
          placeholder={login?.has_totp && !fields.removeSeed ? "Leave empty to keep the saved one" : "Optional"}
          hint="The site’s setup key for an authenticator app, or its otpauth: address."
          disabled={fields.removeSeed}
          value={fields.seed}
          onChange={({ target }) => set({ seed: target.value })}
        />
        {login?.has_totp && (
          <CheckField
            label="Remove the saved seed"
            checked={fields.removeSeed}
            onChange={(removeSeed) => set({ removeSeed })}
          />
        )}
        <LinesField
          label="Further addresses"
          placeholder="Optional"
          hint="Other places where this login may be used, one a line."
          rows={2}
          lines={fields.furtherAddresses}
          onChange={(furtherAddresses) => set({ furtherAddresses })}
        />
        <CheckField
          label="Stay signed in"
          checked={fields.staySignedIn}
          onChange={(staySignedIn) => set({ staySignedIn })}
        />
        {error && <ErrorNote error={error} />}
        <div className="button-row">
          <Button onClick={onClose}>Cancel</Button>
          <Button type="submit" tone="primary" busy={busy}>
            {error?.code === "keyring" ? "Try again" : "Save login"}
          </Button>
        </div>
      </form>
    </Dialog>
  );
}
