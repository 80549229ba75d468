"""What follows from a change to a staff account, whether the console or a command makes it."""
