"""The general selector, and the parsing of lines, places and traces that families share."""
