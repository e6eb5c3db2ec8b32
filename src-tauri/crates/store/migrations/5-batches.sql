CREATE TABLE batches (
    id TEXT PRIMARY KEY,
    routine TEXT NOT NULL,
    -- Any process may set this. The one that runs the batch obeys it.
    paused INTEGER NOT NULL DEFAULT 0,
    -- A process has seen it to its end. Until then its rows are resumed, never begun anew.
    finished INTEGER NOT NULL DEFAULT 0,
    -- All but its rows.
    body TEXT NOT NULL
) STRICT;

CREATE TABLE batch_rows (
    batch TEXT NOT NULL REFERENCES batches ON DELETE CASCADE,
    number INTEGER NOT NULL,
    body TEXT NOT NULL,
    PRIMARY KEY (batch, number)
) STRICT, WITHOUT ROWID;
