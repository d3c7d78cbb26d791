"""What every feature stands on: the process, one server, its settings, the clock and refusals."""
