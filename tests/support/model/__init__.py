"""A second opinion on one server, which follows docs/playing.md and docs/moderating.md.

It shares no code or arithmetic with the bot. Where the bot restarts wallets on use and keeps running totals, the
model restarts them all at once and works each board out from a list of events. Amounts are hundredths.

`tables` watches the cards. `players` and `moderators` give a Verdict on each request before the bot sees it.
"""
