"""Puts toolgist under the shell tool of an existing coding agent: one module an agent.

An adapter starts for every command that the agent runs, so `agent`, `adapter`, `wrapper`, `outbox`
and the agents' own modules import next to nothing until a result has to be stored.
"""

__all__ = ["NAMES"]

NAMES = ("claude", "codex", "gemini", "opencode", "copilot", "pi")
