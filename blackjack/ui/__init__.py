"""The bot as Discord sees it: commands, screens, and the delivery of messages."""
