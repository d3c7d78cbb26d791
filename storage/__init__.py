"""Accounts, stakes and entries on SQLite or PostgreSQL. Nothing here knows cards or Discord."""
