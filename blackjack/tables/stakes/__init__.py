"""What a table plays for: credits from wallets, or a tournament's chips."""
