"""Every write. Call these outside any transaction: they commit before they tell Redis."""
