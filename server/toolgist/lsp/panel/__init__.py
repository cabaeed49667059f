"""Results as `toolgist://` documents, in standard LSP wherever it has a request."""

from toolgist.lsp.panel import content, folds, lines, links, symbols, tokens
from toolgist.lsp.panel.pages import Pages
from toolgist.lsp.server import Server

__all__ = ["register"]


def register(server: Server) -> None:
    pages = Pages(server)
    for feature in (content, lines, folds, symbols, links, tokens):
        feature.register(server, pages)
