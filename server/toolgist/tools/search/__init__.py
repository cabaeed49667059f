"""Finding text and files."""
