"""The web page that shows a board to its players."""
