"""Getting messages to Discord: deadlines, tokens, retries and pacing. It never looks inside what it sends."""
