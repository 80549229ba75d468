"""Keeps combined boards in step with their sources."""
