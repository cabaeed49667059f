"""Outlines and references."""
