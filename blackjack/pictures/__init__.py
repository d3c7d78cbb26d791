"""Pictures, drawn in the worker process. Their words are handed in."""
