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

    add("watch", "follow this folder's results, and see what the model got of each")

    list_ = add("list", "list this folder's results, the newest first")
    list_.add_argument("--all", action="store_true", help="those of every folder")
    list_.add_argument("--failed", action="store_true", help="only those that failed")
    list_.add_argument(
        "--agent",
        type=str.lower,
        choices=[*NAMES, "editor", "mcp", "run", "format"],
        metavar="NAME",
        help="only those of one source: %(choices)s",
    )
    list_.add_argument("-n", type=_count, default=20, metavar="N", help="how many (default: 20)")
    list_.add_argument("--json", action="store_true", help="print them as listResults does")

    show = add("show", "print a stored output, byte for byte")
    show.add_argument("id", metavar="ID", help="an id, the start of one, or `last`")
    view = show.add_mutually_exclusive_group()
    view.add_argument("--model", action="store_true", help="print what the model got instead")
    view.add_argument("--explain", action="store_true", help="say why each line was kept or not")
    show.add_argument("--lines", metavar="A-B", help="only these lines; either end may be left out")
    show.add_argument("--grep", metavar="RE", help="only matching lines, numbered")
    show.add_argument(
        "-C", "--context", type=_count, metavar="N", help="with --grep, N lines on each side"
    )

    stats = add("stats", "show the tokens saved, by agent, by tool and by day")
    stats.add_argument("--since", metavar="WHEN", help="such as 12h, 7d, today or 2026-03-01")
    stats.add_argument("--json", action="store_true", help="print the figures as JSON")

    config = add("config", "show the settings in force, and where each came from")
    config.add_argument("--json", action="store_true", help="print them as JSON")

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
        "install": "summarize what a coding agent's commands and MCP servers return",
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

    add("pause", "leave every agent's results alone, until `resume`", has_settings=False)
    add("resume", "summarize and store the agents' results again", has_settings=False)
    add("doctor", "check the installation, the store, ripgrep and each agent's adapter")

    help_ = add("help", "show this list, or one command's options", has_settings=False)
    help_.add_argument("topic", nargs="?", choices=subcommands.choices, metavar="COMMAND")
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
    parser.add_argument(
        "--agent",
        type=str.lower,
        choices=NAMES,
        metavar="NAME",
        help="print what this agent's model would get: %(choices)s",
    )


def _budget(text: str) -> int:
    if not text.isdecimal() or int(text) < MIN_BUDGET:
        raise argparse.ArgumentTypeError(f"must be a whole number of at least {MIN_BUDGET}")
    return int(text)


def _count(text: str) -> int:
    if not text.isdecimal() or len(text) > 9:
        raise argparse.ArgumentTypeError("must be a whole number, of at most nine digits")
    return int(text)


def _seconds(text: str) -> float:
    with contextlib.suppress(ValueError):
        if 0.001 <= float(text) <= 1e9:
            return float(text)
    raise argparse.ArgumentTypeError("must be a number of seconds, more than 0")
