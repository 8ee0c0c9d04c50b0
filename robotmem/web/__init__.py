"""The review page and the REST API: a client of the daemon's socket that keeps nothing of what people said."""
