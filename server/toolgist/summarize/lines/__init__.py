"""What every summarizer may ask of a line: its kind, its place, whether it tells of a failure."""
