"""Looking back: history, finished rounds and leaderboards."""
