"""Logging in: a password or single sign-on, and then a second factor."""
