"""All that is Discord. Every word for players is in words.toml."""
