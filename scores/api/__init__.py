"""The HTTP API: DRF views that parse, delegate and render."""
