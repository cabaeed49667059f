"""Requests and web search."""
