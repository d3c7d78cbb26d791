"""What passes from a screen to its delivery."""

from typing import Any

Payload = dict[str, Any]
"""A message, as the keyword arguments by which discord.py sends or edits one."""
