-- A routine's schedule, with how far it has been kept: its last due time, its run, and what its watch last saw.
CREATE TABLE schedules (
    routine TEXT PRIMARY KEY,
    body TEXT NOT NULL
) STRICT, WITHOUT ROWID;
