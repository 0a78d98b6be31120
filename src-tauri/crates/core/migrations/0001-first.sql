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
CREATE INDEX results_by_model ON results (provider, model, run, effort);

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

CREATE INDEX runs_listed ON runs (simulated, kind, started_at) WHERE deleted_at IS NULL;
CREATE INDEX runs_deleted ON runs (deleted_at) WHERE deleted_at IS NOT NULL;

-- The tables from here on are the history's index, which it derives from the runs in this queue.
CREATE TABLE unindexed_runs (run INTEGER PRIMARY KEY) STRICT;
CREATE TRIGGER queue_for_index AFTER UPDATE OF state, deleted_at ON runs BEGIN
    INSERT OR IGNORE INTO unindexed_runs VALUES (new.key);
END;

-- Results that may be drawn as one line.
CREATE TABLE series (
    key INTEGER PRIMARY KEY AUTOINCREMENT,
    conditions TEXT NOT NULL,
    served_model TEXT,
    last_at INTEGER NOT NULL
) STRICT;
CREATE INDEX series_by_conditions ON series (conditions);

CREATE TABLE series_runs (
    series INTEGER NOT NULL,
    kind TEXT NOT NULL,
    at INTEGER NOT NULL,
    run INTEGER NOT NULL,
    PRIMARY KEY (series, kind, at, run)
) STRICT, WITHOUT ROWID;
CREATE INDEX series_runs_by_run ON series_runs (run);

-- A week of one figure's values, packed so that years of them are read in milliseconds.
CREATE TABLE series_weeks (
    series INTEGER NOT NULL,
    figure TEXT NOT NULL,
    week INTEGER NOT NULL,
    points BLOB NOT NULL,
    PRIMARY KEY (series, figure, week)
) STRICT;

CREATE TABLE series_changes (
    series INTEGER NOT NULL,
    figure TEXT NOT NULL,
    since INTEGER NOT NULL,
    noticed INTEGER NOT NULL,
    before REAL NOT NULL,
    after REAL NOT NULL,
    PRIMARY KEY (series, figure, since)
) STRICT, WITHOUT ROWID;
