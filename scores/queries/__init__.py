"""Every read. Nothing here changes a store."""
