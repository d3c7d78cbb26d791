"""Expected values for any rule set. Only `exact` needs NumPy, and only the worker process imports it."""
