-- Triggers keep these tables, so whatever writes a source or a statement is synced without knowing of sync.

CREATE TABLE replica (
    only_row          INTEGER PRIMARY KEY CHECK (only_row = 1),
    cursor            TEXT,  -- the hub's; null until the first exchange
    last_success      REAL,
    first_consent     REAL,
    name_revision     INTEGER NOT NULL DEFAULT 0,
    timezone_revision INTEGER NOT NULL DEFAULT 0
) STRICT;
INSERT INTO replica (only_row) VALUES (1);

-- A corrected time must outrank the wrong one, and `revision` is the caller's to raise.
ALTER TABLE memories ADD COLUMN at_revision INTEGER NOT NULL DEFAULT 0;
CREATE TRIGGER time_corrected AFTER UPDATE OF at ON memories WHEN new.at != old.at BEGIN
    UPDATE memories SET at_revision = at_revision + 1 WHERE row = new.row;
END;

CREATE TABLE withdrawals (number INTEGER NOT NULL, at TEXT NOT NULL) STRICT;

-- What the hub has not acknowledged. It holds ids and never text, and stays empty on a robot that has no hub.
CREATE TABLE outbox (
    seq    INTEGER PRIMARY KEY AUTOINCREMENT,
    type   TEXT NOT NULL,    -- 'erased', 'sealed', 'marks' or 'sources'
    id     TEXT NOT NULL,
    unsent INTEGER NOT NULL  -- 1 if the hub has acknowledged no version of this source
) STRICT;
CREATE INDEX outbox_by_id ON outbox (id, type);
CREATE INDEX outbox_in_order ON outbox (type);

-- Seals and edited memories can arrive before the turns that they name.
CREATE TABLE awaited_seals (id TEXT PRIMARY KEY) STRICT, WITHOUT ROWID;
CREATE TABLE awaited_sources (
    turn   TEXT NOT NULL,
    memory INTEGER NOT NULL REFERENCES memories ON DELETE CASCADE,
    PRIMARY KEY (turn, memory)
) STRICT, WITHOUT ROWID;
CREATE INDEX awaited_sources_by_memory ON awaited_sources (memory);

-- A change made during an exchange takes a new number, so the acknowledgement of the old one does not clear it.
CREATE VIEW to_send (type, id, unsent) AS SELECT type, id, unsent FROM outbox;
CREATE TRIGGER queued INSTEAD OF INSERT ON to_send WHEN (SELECT cursor FROM replica) IS NOT NULL BEGIN
    INSERT INTO outbox (type, id, unsent) VALUES (
        new.type, new.id, new.unsent OR EXISTS (SELECT 1 FROM outbox WHERE id = new.id AND type = new.type AND unsent)
    );
    DELETE FROM outbox WHERE id = new.id AND type = new.type AND seq != last_insert_rowid();
END;

CREATE TRIGGER send_added AFTER INSERT ON memories WHEN new.origin != 'learned' BEGIN
    INSERT INTO to_send VALUES ('sources', new.id, 1);
END;

CREATE TRIGGER send_changed AFTER UPDATE OF revision, text, at, used, origin ON memories
WHEN new.origin != 'learned'
    AND (new.revision, new.text, new.at, new.used, new.origin) IS NOT (old.revision, old.text, old.at, old.used, old.origin)
BEGIN
    INSERT INTO to_send VALUES ('sources', new.id, 0);
END;

CREATE TRIGGER send_no_more AFTER DELETE ON memories WHEN old.origin != 'learned' BEGIN
    DELETE FROM outbox WHERE id = old.id AND type != 'erased';
END;

CREATE TRIGGER send_grave AFTER INSERT ON graves BEGIN
    INSERT INTO to_send VALUES ('erased', new.id, 0);
END;

CREATE TRIGGER send_seal AFTER UPDATE OF sealed ON memories WHEN new.sealed AND NOT old.sealed AND new.kind = 'turn' BEGIN
    INSERT INTO to_send VALUES ('sealed', new.id, 0);
END;

CREATE TRIGGER send_added_sealed AFTER INSERT ON memories WHEN new.sealed AND new.kind = 'turn' BEGIN
    INSERT INTO to_send VALUES ('sealed', new.id, 0);
END;

CREATE TRIGGER send_mark AFTER INSERT ON privacy_marks BEGIN
    INSERT INTO to_send VALUES ('marks', new.id, 0);
END;

CREATE TRIGGER send_changed_mark AFTER UPDATE ON privacy_marks BEGIN
    INSERT INTO to_send VALUES ('marks', new.id, 0);
END;

-- Saying no again counts too: a grant may have been made elsewhere in the meantime.
CREATE TRIGGER consent_withdrawn AFTER UPDATE OF enabled ON profile WHEN NOT new.enabled BEGIN
    INSERT INTO withdrawals SELECT coalesce(max(number), 0) + 1, strftime('%Y-%m-%dT%H:%M:%fZ') FROM withdrawals;
END;

CREATE TRIGGER consent_given AFTER UPDATE OF enabled ON profile WHEN new.enabled BEGIN
    UPDATE replica SET first_consent = new.since WHERE first_consent IS NULL;
END;

CREATE TRIGGER profile_changed AFTER UPDATE OF name, timezone ON profile BEGIN
    UPDATE replica SET
        name_revision = name_revision + (new.name IS NOT old.name),
        timezone_revision = timezone_revision + (new.timezone IS NOT old.timezone);
END;
