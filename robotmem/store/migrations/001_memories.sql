-- Moments are Unix seconds. Days are local dates, as YYYY-MM-DD.

CREATE TABLE profile (
    only_row      INTEGER PRIMARY KEY CHECK (only_row = 1),
    person        TEXT,
    enabled       INTEGER NOT NULL DEFAULT 0,
    since         REAL,
    name          TEXT,
    timezone      TEXT,
    approve_first INTEGER NOT NULL DEFAULT 0,
    epoch         TEXT NOT NULL DEFAULT '[]',  -- JSON: the purges of everything that began this epoch
    embedder      TEXT                         -- the fingerprint of the model that made the vectors
) STRICT;
INSERT INTO profile (only_row) VALUES (1);

-- Turns and all other memories share one table, and so one numbering in every index.
CREATE TABLE memories (
    row            INTEGER PRIMARY KEY AUTOINCREMENT,
    id             TEXT NOT NULL UNIQUE,
    kind           TEXT NOT NULL,
    origin         TEXT NOT NULL,     -- all but 'learned' are sources: they sync, and cannot be rebuilt
    text           TEXT NOT NULL,
    at             REAL NOT NULL,
    role           TEXT NOT NULL,
    speaker        TEXT,
    channel        TEXT NOT NULL,
    conversation   TEXT,
    revision       INTEGER NOT NULL,
    confidence     REAL NOT NULL,
    used           TEXT,              -- JSON: the ids of the memories that an assistant turn drew on
    importance     REAL NOT NULL,
    category       TEXT,
    status         TEXT NOT NULL,     -- a turn is 'superseded' or 'expired' when what it said no longer holds
    private        INTEGER NOT NULL,
    examined       INTEGER NOT NULL,  -- 0 until learning has read it for facts and secrets
    sealed         INTEGER NOT NULL,  -- 1 if nothing may be learned from it again
    happened_first TEXT,
    happened_last  TEXT,
    expires        REAL,
    plan           INTEGER NOT NULL,  -- 1 if it deserves a follow-up once its first day has come
    core_key       TEXT,
    core_value     TEXT,
    boot           TEXT,              -- if the daemon's clock gave `at`: in which boot,
    uptime         REAL,              -- and how many seconds into it
    doubtful       INTEGER NOT NULL DEFAULT 0,  -- 1 while that clock cannot be trusted
    length         INTEGER NOT NULL,  -- in terms
    traits         INTEGER NOT NULL,
    vector         TEXT NOT NULL DEFAULT 'pending'  -- or 'done', or 'withheld' after a purge of the index
) STRICT;
CREATE INDEX memories_by_time ON memories (at);
CREATE INDEX memories_by_conversation ON memories (conversation, at);
CREATE INDEX turns_by_channel ON memories (channel, at) WHERE kind = 'turn';
CREATE INDEX memories_always_in_mind ON memories (at) WHERE core_key IS NOT NULL OR plan OR kind = 'self';
CREATE INDEX memories_other_than_turns ON memories (at) WHERE kind != 'turn';
CREATE INDEX memories_without_vector ON memories (vector, at, kind) WHERE vector != 'done';
CREATE INDEX memories_unexamined ON memories (at) WHERE NOT examined;
CREATE INDEX memories_of_doubtful_date ON memories (row) WHERE doubtful;
CREATE INDEX memories_using_others ON memories (at) WHERE used IS NOT NULL;

CREATE TABLE sources (
    memory INTEGER NOT NULL REFERENCES memories ON DELETE CASCADE,
    turn   INTEGER NOT NULL REFERENCES memories ON DELETE CASCADE,
    PRIMARY KEY (memory, turn)
) STRICT, WITHOUT ROWID;
CREATE INDEX sources_by_turn ON sources (turn);

-- What a person has said about the privacy of a source. It outranks what learning concluded.
CREATE TABLE privacy_marks (
    id       TEXT PRIMARY KEY,
    private  INTEGER NOT NULL,
    revision INTEGER NOT NULL
) STRICT, WITHOUT ROWID;

-- The ids of erased sources, so that a retry, an import or a sync cannot bring one back.
CREATE TABLE graves (id TEXT PRIMARY KEY) STRICT, WITHOUT ROWID;

CREATE VIRTUAL TABLE words USING fts5 (terms, tokenize = "ascii tokenchars '~'", columnsize = 0);
INSERT INTO words (words, rank) VALUES ('secure-delete', 1);
CREATE VIRTUAL TABLE word_places USING fts5vocab (words, instance);

-- Made again, at the right width, when an embedder is first used or changed.
CREATE VIRTUAL TABLE vectors USING vec0 (embedding int8[384], chunk_size = 64);

CREATE TRIGGER memory_added AFTER INSERT ON memories BEGIN
    INSERT INTO words (rowid, terms) VALUES (new.row, index_terms(new.text));
END;

CREATE TRIGGER memory_reworded AFTER UPDATE OF text ON memories WHEN new.text != old.text BEGIN
    UPDATE words SET terms = index_terms(new.text) WHERE rowid = new.row;
    DELETE FROM vectors WHERE rowid = new.row;
    UPDATE memories SET vector = 'pending' WHERE row = new.row AND vector = 'done';
END;

CREATE TRIGGER memory_erased AFTER DELETE ON memories BEGIN
    DELETE FROM words WHERE rowid = old.row;
    DELETE FROM vectors WHERE rowid = old.row;
END;
