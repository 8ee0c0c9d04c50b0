-- All but the audit trail hangs from rows of `memories`, so erasing a turn erases what was made of it.

-- What each source says. A learned memory is made from one or more claims that say the same.
CREATE TABLE claims (
    row      INTEGER PRIMARY KEY AUTOINCREMENT,
    id       TEXT NOT NULL,     -- the id of its memory, if it is that memory's earliest claim
    source   INTEGER NOT NULL REFERENCES memories ON DELETE CASCADE,
    leans_on INTEGER REFERENCES memories ON DELETE CASCADE,
    memory   INTEGER NOT NULL REFERENCES memories ON DELETE CASCADE,
    at       REAL NOT NULL,
    place    INTEGER NOT NULL,  -- in its source
    muted    INTEGER NOT NULL DEFAULT 0,  -- 1 once a person's edit speaks in its stead
    subject  TEXT,
    slot     TEXT,
    value    TEXT,              -- stems, with a space around each
    wording  TEXT NOT NULL,     -- JSON
    gist     TEXT               -- JSON; null for an episode or a feeling
) STRICT;
CREATE INDEX claims_by_id ON claims (id);
CREATE INDEX claims_by_source ON claims (source);
CREATE INDEX claims_by_memory ON claims (memory);
CREATE INDEX claims_leaning ON claims (leans_on) WHERE leans_on IS NOT NULL;
CREATE INDEX claims_by_slot ON claims (subject, slot, value) WHERE subject IS NOT NULL;

-- An entity is the sum of its mentions, and so goes with the last of them.
CREATE TABLE mentions (
    claim    INTEGER NOT NULL REFERENCES claims ON DELETE CASCADE,
    key      TEXT NOT NULL,
    name     TEXT NOT NULL,
    type     TEXT,
    role     TEXT,
    relation TEXT,
    related  TEXT,
    PRIMARY KEY (claim, key)
) STRICT, WITHOUT ROWID;
CREATE INDEX mentions_by_key ON mentions (key);
CREATE INDEX mentions_with_role ON mentions (role) WHERE role IS NOT NULL;

-- Other ways of naming someone, such as "sister" for Maya. Recall adds the name to a query that holds the phrase, and
-- the phrase to one that holds the name.
CREATE VIEW aliases (phrase, name) AS
SELECT DISTINCT mentions.role, name
FROM mentions INDEXED BY mentions_with_role CROSS JOIN claims ON claims.row = claim CROSS JOIN memories ON memories.row = memory
WHERE mentions.role IS NOT NULL AND status != 'pending' AND NOT muted;

-- Conversations whose summary and tone are out of date.
CREATE TABLE unconsolidated (conversation TEXT PRIMARY KEY, ended INTEGER NOT NULL DEFAULT 0) STRICT, WITHOUT ROWID;

-- Work that needs a model. A job holds no text, and its result is dropped if the job has gone meanwhile.
CREATE TABLE jobs (
    row      INTEGER PRIMARY KEY AUTOINCREMENT,
    task     TEXT NOT NULL,
    source   INTEGER NOT NULL REFERENCES memories ON DELETE CASCADE,
    claim    INTEGER REFERENCES claims ON DELETE CASCADE,
    failures INTEGER NOT NULL DEFAULT 0
) STRICT;
CREATE INDEX jobs_by_source ON jobs (source);
CREATE INDEX jobs_by_claim ON jobs (claim);
CREATE INDEX jobs_in_order ON jobs (task, failures);

-- Ids only, so that it can outlive what it tells of.
CREATE TABLE audit (
    seq    INTEGER PRIMARY KEY AUTOINCREMENT,
    action TEXT NOT NULL,
    memory TEXT NOT NULL,
    cause  TEXT
) STRICT;

-- Wordings hold the person's name, and dates that were worked out from when and where they spoke.
CREATE TRIGGER read_again_renamed AFTER UPDATE OF name, timezone ON profile
WHEN (new.name, new.timezone) IS NOT (old.name, old.timezone) BEGIN
    UPDATE memories SET examined = 0 WHERE row IN (SELECT source FROM claims);
END;

CREATE TRIGGER read_again_redated AFTER UPDATE OF at ON memories WHEN new.at != old.at AND new.origin != 'learned' BEGIN
    UPDATE memories SET examined = 0 WHERE row = new.row;
END;
