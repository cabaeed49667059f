"""The subcommands and their flags."""

import argparse
import contextlib

from toolgist import __version__
from toolgist.agents import NAMES
from toolgist_protocol.bounds import MIN_BUDGET

__all__ = ["build_parser"]


def build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="toolgist",
        description="Run a coding agent's tools, and keep the facts that the next step needs.",
    )
    parser.add_argument("--version", action="version", version=f"toolgist {__version__}")
    subcommands = parser.add_subparsers(dest="subcommand", required=True, metavar="COMMAND")
    settings = _settings_flags()

    parser.set_defaults(log_level="warning")

    def add(name: str, summary: str, *, has_settings: bool = True) -> argparse.ArgumentParser:
        parents = [settings] if has_settings else []
        return subcommands.add_parser(name, help=summary, description=summary, parents=parents)

    serve = add("serve", "run the daemon, which speaks LSP on stdin and stdout")
    serve.add_argument("--stdio", action="store_true", help="accepted, as editors pass it")

    run = add("run", "run a command, print its summary and exit with its code")
    _add_view_flags(run)
    run.add_argument("--timeout", type=_seconds, metavar="SECONDS", help="stop it after this long")
    run.add_argument(
        "command",
        nargs=argparse.REMAINDER,
        metavar="-- CMD...",
        help="words, or one shell line; piped input goes to it",
    )

    format_ = add("format", "summarize a file or standard input")
    _add_view_flags(format_)
    format_.add_argument("--tool", default="bash", help="the tool that made it (default: bash)")
    format_.add_argument("--command", help="the command that made it")
    format_.add_argument("--exit-code", type=int, metavar="N", help="that command's exit code")
    format_.add_argument("--explain", action="store_true", help="say why each line was kept or not")
    format_.add_argument("file", nargs="?", default="-", metavar="FILE")

    show = add("show", "print a stored output, byte for byte")
    show.add_argument("id", metavar="ID", help="as in a summary's last line")
    show.add_argument("--lines", metavar="A:B", help="only these lines; either end may be left out")
    show.add_argument("--grep", metavar="RE", help="only matching lines, numbered")

    stats = add("stats", "show the tokens saved, by tool")
    stats.add_argument("--json", action="store_true", help="print the figures as JSON")

    mcp = add("mcp", "serve the same tools over MCP, on stdin and stdout")
    mcp.add_argument(
        "--root", action="append", metavar="FOLDER", help="a workspace root (default: .)"
    )
    mcp.add_argument(
        "--tools",
        action="extend",
        type=lambda names: names.replace(",", " ").split() or [names],
        metavar="NAME,...",
        help="serve only these tools, and no resources",
    )

    for name, summary in {
        "install": "summarize what a coding agent's own shell tool prints",
        "uninstall": "take toolgist out of a coding agent's settings",
    }.items():
        agents = add(name, summary, has_settings=False)
        agents.add_argument(
            "agent",
            nargs="?",
            type=str.lower,
            choices=NAMES,
            metavar="AGENT",
            help=f"{', '.join(NAMES)}; with none, list them",
        )
        agents.add_argument("--dry-run", action="store_true", help="only show the change")

    add("doctor", "check the installation, the store, ripgrep and each agent's adapter")
    return parser


def _settings_flags() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(add_help=False)
    group = parser.add_argument_group("settings")
    group.add_argument("--profile", choices=["tight", "roomy"])
    group.add_argument("--mode", choices=["summary", "brief", "plain"])
    group.add_argument(
        "--set",
        action="append",
        default=[],
        metavar="NAME=VALUE",
        help="any setting, such as limits.bash=2500; may be repeated",
    )
    group.add_argument(
        "--log-level", choices=["debug", "info", "warning", "error"], default="warning"
    )
    return parser


def _add_view_flags(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print the whole ToolResult")
    parser.add_argument("--max-chars", type=_budget, metavar="N", help="the summary's budget")
    parser.add_argument("--intent", metavar="WORDS", help="what you are looking for")


def _budget(text: str) -> int:
    if not text.isdecimal() or int(text) < MIN_BUDGET:
        raise argparse.ArgumentTypeError(f"must be a whole number of at least {MIN_BUDGET}")
    return int(text)


def _seconds(text: str) -> float:
    with contextlib.suppress(ValueError):
        if 0.001 <= float(text) <= 1e9:
            return float(text)
    raise argparse.ArgumentTypeError("must be a number of seconds, more than 0")
