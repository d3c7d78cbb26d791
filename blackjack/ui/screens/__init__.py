"""What people see. A screen is a pure function from a value and words to a message."""
