"""A player's say over their own account."""
