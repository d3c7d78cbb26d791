"""Words and numbers, on their way in from people and out to them."""
