"""Turns an outcome and its summary into what people and models read. It writes nothing."""
