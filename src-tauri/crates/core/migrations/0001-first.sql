-- Small JSON values: providers, settings, listings, monitors, suites.
CREATE TABLE documents (
    kind TEXT NOT NULL,
    name TEXT NOT NULL,
    json TEXT NOT NULL,
    PRIMARY KEY (kind, name)
) STRICT;

-- Times are Unix milliseconds.
CREATE TABLE runs (
    key INTEGER PRIMARY KEY AUTOINCREMENT,
    id TEXT NOT NULL UNIQUE,
    kind TEXT NOT NULL,
    state TEXT NOT NULL,
    started_at INTEGER NOT NULL,
    ended_at INTEGER,
    deleted_at INTEGER,
    simulated INTEGER NOT NULL,
    location TEXT, -- null on the computer that measured it
    note TEXT,
    headline TEXT, -- the result in one sentence, as JSON in both languages
    error TEXT,
    settings TEXT NOT NULL,
    detail TEXT
) STRICT;
CREATE INDEX runs_by_time ON runs (started_at);
CREATE INDEX runs_going ON runs (id) WHERE state = 'running';

-- One model in one run. The summary is null until the run ends.
CREATE TABLE results (
    run INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
    lane INTEGER NOT NULL,
    provider TEXT NOT NULL,
    model TEXT NOT NULL,
    effort TEXT,
    url TEXT NOT NULL,
    summary TEXT,
    PRIMARY KEY (run, lane)
) STRICT;
CREATE INDEX results_by_model ON results (provider, model, run);

CREATE TABLE samples (
    id INTEGER PRIMARY KEY,
    run INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
    lane INTEGER NOT NULL,
    json TEXT NOT NULL
) STRICT;
CREATE INDEX samples_by_run ON samples (run);

-- The bulky part of a sample: its text with the chunk timeline, and what was sent and received.
CREATE TABLE replies (
    sample INTEGER PRIMARY KEY REFERENCES samples ON DELETE CASCADE,
    reply TEXT NOT NULL,
    wire TEXT
) STRICT;
