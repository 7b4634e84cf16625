"""Turns a call in Python into a call of the core, and collects what the core answers."""
