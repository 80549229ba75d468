"""Spreadsheets, in and out. Nothing here touches Redis or the ledger."""
