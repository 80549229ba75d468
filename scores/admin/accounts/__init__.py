"""Staff accounts, their groups, and lock-outs."""
