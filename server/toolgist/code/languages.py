"""Which grammar reads a file. A grammar is loaded when it is first used."""

import functools
import importlib
import re
from importlib import resources

import tree_sitter
from attrs import frozen

__all__ = ["CPP", "C", "Language", "definitions_query", "grammar", "language_of"]


@frozen(eq=False)
class Language:
    name: str
    module: str
    queries: tuple[str, ...]
    """Files in queries/. Where two patterns match one name, the earlier wins."""
    entry: str = "language"


PYTHON = Language("Python", "tree_sitter_python", ("python",))
JAVASCRIPT = Language("JavaScript", "tree_sitter_javascript", ("javascript", "ecmascript"))
_TYPED = ("typescript", "ecmascript")
TYPESCRIPT = Language("TypeScript", "tree_sitter_typescript", _TYPED, "language_typescript")
TSX = Language("TSX", "tree_sitter_typescript", _TYPED, "language_tsx")
RUST = Language("Rust", "tree_sitter_rust", ("rust",))
GO = Language("Go", "tree_sitter_go", ("go",))
JAVA = Language("Java", "tree_sitter_java", ("java",))
C = Language("C", "tree_sitter_c", ("c",))
CPP = Language("C++", "tree_sitter_cpp", ("cpp", "c"))
CSHARP = Language("C#", "tree_sitter_c_sharp", ("csharp",))
RUBY = Language("Ruby", "tree_sitter_ruby", ("ruby",))

_BY_EXTENSION = {
    extension: language
    for language, extensions in {
        PYTHON: "py pyi pyw",
        JAVASCRIPT: "js jsx mjs cjs",
        TYPESCRIPT: "ts mts cts",
        TSX: "tsx",
        RUST: "rs",
        GO: "go",
        JAVA: "java",
        C: "c h",
        CPP: "cc cpp cxx c++ hh hpp hxx h++ ipp tpp tcc inl cppm ixx",
        CSHARP: "cs",
        RUBY: "rb rake gemspec ru",
    }.items()
    for extension in extensions.split()
}
_BY_NAME = {"Rakefile": RUBY, "Gemfile": RUBY}
_BY_INTERPRETER = {"python": PYTHON, "node": JAVASCRIPT, "ruby": RUBY}
_SHEBANG = re.compile(r"#!.{0,100}?\b(python|node|ruby)")
_ONLY_IN_CPP = re.compile(
    r"^[ \t]{0,16}(?:template ?<|(?:using )?namespace\b[\w: ]{0,80}[{;\r\n]|(?:public|private):"
    r"|class \w[\w ]{0,80}[:{;\r\n]|#include <\w+>)",
    re.MULTILINE,
)


def language_of(path: str, text: str = "") -> Language | None:
    """By the file's name. `text` tells a C++ header from a C one, and a script's language."""
    name = path.rpartition("/")[2]
    _, dot, extension = name.rpartition(".")
    if not dot:
        shebang = _SHEBANG.match(text)
        return _BY_INTERPRETER[shebang[1]] if shebang else _BY_NAME.get(name)
    if extension == "h" and _ONLY_IN_CPP.search(text):
        return CPP
    return _BY_EXTENSION.get(extension.lower())


@functools.cache
def grammar(language: Language) -> tree_sitter.Language:
    return tree_sitter.Language(getattr(importlib.import_module(language.module), language.entry)())


@functools.cache
def definitions_query(language: Language) -> tree_sitter.Query:
    folder = resources.files(__package__) / "queries"
    source = "\n".join((folder / f"{name}.scm").read_text("utf-8") for name in language.queries)
    return tree_sitter.Query(grammar(language), source)
