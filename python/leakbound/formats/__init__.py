"""Reads and writes the file formats that the core lacks. Nothing here is public."""
