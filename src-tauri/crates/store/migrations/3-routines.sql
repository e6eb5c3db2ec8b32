ALTER TABLE threads ADD COLUMN routine TEXT;
ALTER TABLE threads ADD COLUMN unattended INTEGER NOT NULL DEFAULT 0;

-- What belongs to a routine on this computer alone, and so is not in its file: grants, folder, ceiling, a repair.
CREATE TABLE routines (
    name TEXT PRIMARY KEY,
    body TEXT NOT NULL
) STRICT, WITHOUT ROWID;

-- Follows from each run's entries and is written with them, but stays when the thread is deleted.
CREATE TABLE routine_runs (
    thread TEXT PRIMARY KEY,
    routine TEXT NOT NULL,
    started_at INTEGER NOT NULL,
    body TEXT NOT NULL
) STRICT;

CREATE INDEX runs_by_routine ON routine_runs (routine, started_at);
