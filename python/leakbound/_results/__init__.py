"""The classes of what the commands return. Nothing here runs a command."""
