-- Everything here but the title follows from the thread's entries, and is written with them.
CREATE TABLE threads (
    id TEXT PRIMARY KEY,
    title TEXT NOT NULL,
    folded_title TEXT NOT NULL,
    created_at INTEGER NOT NULL,
    updated_at INTEGER NOT NULL,
    run_open INTEGER NOT NULL DEFAULT 0,
    waiting INTEGER NOT NULL DEFAULT 0,
    -- Any process may set this. The one that owns the run obeys it.
    stop_requested INTEGER NOT NULL DEFAULT 0
) STRICT, WITHOUT ROWID;

CREATE INDEX open_runs ON threads (id) WHERE run_open;

-- An id is never reused, so a process can ask for all that is newer than the last one it saw.
CREATE TABLE entries (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    thread TEXT NOT NULL REFERENCES threads ON DELETE CASCADE,
    seq INTEGER NOT NULL,
    created_at INTEGER NOT NULL,
    body TEXT NOT NULL,
    UNIQUE (thread, seq)
) STRICT;

CREATE TRIGGER entries_never_change BEFORE UPDATE ON entries
BEGIN
    SELECT RAISE(ABORT, 'entries are append-only');
END;

CREATE TRIGGER entries_go_only_with_their_thread BEFORE DELETE ON entries
WHEN EXISTS (SELECT 1 FROM threads WHERE id = old.thread)
BEGIN
    SELECT RAISE(ABORT, 'entries are append-only');
END;

-- Messages and answers with their case folded, kept apart so that a search reads no page text.
CREATE TABLE passages (
    thread TEXT NOT NULL REFERENCES threads ON DELETE CASCADE,
    folded_text TEXT NOT NULL
) STRICT;

CREATE INDEX passages_by_thread ON passages (thread);

-- The latest change to each row of `threads`, its deletion included.
CREATE TABLE thread_changes (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    thread TEXT NOT NULL UNIQUE
) STRICT;

CREATE TRIGGER thread_created AFTER INSERT ON threads
BEGIN
    REPLACE INTO thread_changes (thread) VALUES (new.id);
END;

CREATE TRIGGER thread_updated AFTER UPDATE ON threads
BEGIN
    REPLACE INTO thread_changes (thread) VALUES (new.id);
END;

CREATE TRIGGER thread_deleted AFTER DELETE ON threads
BEGIN
    REPLACE INTO thread_changes (thread) VALUES (old.id);
END;

CREATE TABLE settings (
    id INTEGER PRIMARY KEY CHECK (id = 1),
    body TEXT NOT NULL
) STRICT;
