"""Tables: what is stored of one, how it changes, its timers, and the view of it that players get."""
