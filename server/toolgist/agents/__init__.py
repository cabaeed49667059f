"""Puts toolgist under the tools of an existing coding agent: one module an agent.

An adapter starts for every command that the agent runs. So `gate`, and the modules that are loaded
before it, import next to nothing, not even `typing`. Everything else is loaded through `gate`.
"""

__all__ = ["NAMES"]

NAMES = ("claude", "codex", "gemini", "opencode", "kilo", "copilot", "pi")
