"""One SQLite file per person: the truth from which all else is derived."""
