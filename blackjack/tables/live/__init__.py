"""A table in memory: its phase, what it has revealed, and whom it waits for. Nothing here moves a credit."""
