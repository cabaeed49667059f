"""A summarizer for each built-in tool whose output has a shape of its own."""
