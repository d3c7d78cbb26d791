"""The process as a whole: finding each server, recovering after a stop, and scheduled work."""
