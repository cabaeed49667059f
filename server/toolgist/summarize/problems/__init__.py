"""Finds failures and diagnostics among lines, for the families and the selector alike."""
