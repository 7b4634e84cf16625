"""The studio's tasks. Each one calls leakbound's commands, and returns plain data for the page."""
