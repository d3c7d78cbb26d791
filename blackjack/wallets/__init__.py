"""Credits away from the tables: who may move them, claims, gifts, seasons and statistics."""
