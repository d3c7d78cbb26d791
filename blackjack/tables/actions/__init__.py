"""What players do at tables. A button and a slash command call the same function here.

A table is named by its key, and comes back as a handle, from which its view can be had.
"""
