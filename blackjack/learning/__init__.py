"""Teaching the game: hints, the strategy chart and the measure of skill."""
