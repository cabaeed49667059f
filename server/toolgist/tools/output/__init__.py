"""Reading earlier results."""
