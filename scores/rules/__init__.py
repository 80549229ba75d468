"""What a leaderboard means, in pure functions: no I/O, and the time is passed in."""
