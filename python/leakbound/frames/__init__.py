"""Reads and makes the data frames of other libraries. Nothing here is public."""
