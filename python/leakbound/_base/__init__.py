"""Errors, paths and the other small things that every folder of the package may use."""
