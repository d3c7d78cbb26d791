"""What moderators do. Each action is stored with its effect, in one transaction, and most can be undone."""
