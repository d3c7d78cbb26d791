"""Checks on the words that matter in a message, whatever stands between them."""


def assert_says(text, *parts):
    """The parts come in this order."""
    rest = text
    for part in parts:
        _, found, rest = rest.partition(part)
        assert found, f"{part!r} is missing or out of order in:\n{text}"
