"""Tables, the economy and moderation: time and order, with no Discord in sight."""
