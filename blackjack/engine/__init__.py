"""The rules of blackjack. Nothing here does I/O, reads a clock or makes its own randomness."""
