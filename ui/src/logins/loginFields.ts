// Between a saved login, the editor's fields and what the engine is sent.

import type { Login, LoginDraft } from "../generated/protocol";
import { filledLines } from "../settings/safety";

export interface LoginFields {
  id: string | null;
  address: string;
  furtherAddresses: string[];
  username: string;
  password: string;
  seed: string;
  removeSeed: boolean;
  staySignedIn: boolean;
}

export function fieldsOf(login?: Login): LoginFields {
  const [address = "", ...furtherAddresses] = login?.origins ?? [];
  return {
    id: login?.id ?? null,
    address,
    furtherAddresses,
    username: login?.username ?? "",
    password: "",
    seed: "",
    removeSeed: false,
    staySignedIn: login?.stay_signed_in ?? true,
  };
}

export function toDraft(fields: LoginFields): LoginDraft {
  return {
    id: fields.id,
    origins: [fields.address.trim(), ...filledLines(fields.furtherAddresses)],
    username: fields.username.trim(),
    password: fields.password || null,
    totp: fields.removeSeed ? "" : fields.seed.trim() || null,
    stay_signed_in: fields.staySignedIn,
  };
}
