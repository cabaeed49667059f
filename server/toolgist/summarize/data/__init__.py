"""Output that is data rather than a run: files, searches, listings, git, tables, JSON and logs."""
