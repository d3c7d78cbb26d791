"""Who sits at a table, when it deals, and what leaving means."""
