-- The password and the seed are in the keyring, under the login's id.
CREATE TABLE logins (
    id TEXT PRIMARY KEY,
    -- A JSON list, whose first is the login's own.
    origins TEXT NOT NULL,
    username TEXT NOT NULL,
    has_totp INTEGER NOT NULL,
    stay_signed_in INTEGER NOT NULL
) STRICT, WITHOUT ROWID;

CREATE UNIQUE INDEX one_login_for_an_account ON logins (origins ->> 0, username);

-- What the person has allowed for good, each as the JSON of a permit.
CREATE TABLE permissions (
    permit TEXT PRIMARY KEY,
    created_at INTEGER NOT NULL
) STRICT, WITHOUT ROWID;

-- A site's cookies and storage, encrypted under a key in the keyring.
CREATE TABLE sign_ins (
    site TEXT PRIMARY KEY,
    -- Random, and new at every write, so that a writer can tell that what it read is still there.
    revision INTEGER NOT NULL,
    updated_at INTEGER NOT NULL,
    sealed BLOB NOT NULL
) STRICT;

-- Names this home's key in the keyring, wherever the folder is moved.
CREATE TABLE home (id TEXT NOT NULL) STRICT;
INSERT INTO home VALUES (lower(hex(randomblob(8))));
