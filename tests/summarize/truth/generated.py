"""Outputs made by chance. Each function returns a command and what it printed."""

import difflib
import json

WORDS = "cart tax order ledger stock route token Größe 倉庫 заказ EAGAIN ENOSPC idle".split()  # noqa: SIM905


def _name(chance):
    return f"{chance.choice(WORDS[:7])}_{chance.choice(WORDS[:7])}"


def _mostly(chance, usual):
    return chance.choice(WORDS) if chance.random() < 0.04 else chance.choice(usual)


def _source(chance, count):
    return [
        f"{'    ' * (n % 3)}{_name(chance)} = {_mostly(chance, ['load', 'save'])}({n})"
        for n in range(count)
    ]


def log(chance):
    form = chance.choice(
        [
            "2026-03-04 {} {} app: {}",
            'time=2026-03-04T{}Z level={} msg="{}"',
            '{{"ts":"2026-03-04T{}Z","level":"{}","msg":"{}"}}',
        ]
    )
    lines = []
    for n in range(chance.randrange(100, 500)):
        level = chance.choices(["INFO", "WARN", "ERROR", "FEHLER"], [40, 2, 4, 1])[0]
        text = f"{_mostly(chance, ['write', 'read'])} block {n}: {_mostly(chance, ['EAGAIN'])}"
        lines.append(form.format(f"10:{n // 60:02}:{n % 60:02}", level, text))
    return chance.choice(["cat app.log", "./serve"]), "\n".join(lines) + "\n"


def table(chance):
    form = chance.choice(
        ["{1},{2},{3}", "{1}\t{2}\t{3}", "{1:<16}{2:<10}{3}", "{0:<4}{1:>14}  {2:>7}  {3:>4}"]
    )
    header = form.format("", "name", "state", "qty")
    lines = [header]
    for n in range(chance.randrange(60, 300)):
        state = _mostly(chance, ["up", "down"]) if chance.random() > 0.02 else ""
        lines.append(form.format(n, _name(chance), state, chance.randrange(4)))
        if chance.random() < 0.003:
            lines.append(chance.choice([header, "", "a stray line"]))
    return "./report", "\n".join(lines) + "\n"


def records(chance):
    items = [
        {"id": n, "state": _mostly(chance, ["up", "down"]), "size": {"kb": chance.randrange(900)}}
        for n in range(chance.randrange(60, 300))
    ]
    del chance.choice(items)["size"]
    return "curl localhost", json.dumps(
        {"items": items, "page": 2}, indent=chance.choice([None, 1])
    )


def loop(chance):
    lines = []
    for n in range(chance.randrange(30, 90)):
        lines += [f"== host {n} ==", f"  sync: {_mostly(chance, ['ok'])}"]
        lines += [f"  copied {chance.randrange(99)} kB"] * chance.choice([1, 1, 1, 2])
    return "./deploy", "\n".join(lines) + "\n"


def diff(chance):
    lines = []
    for n in range(chance.randrange(2, 9)):
        path, old = (
            f"{chance.choice(['src', 'vendor'])}/{_name(chance)}{n}.py",
            _source(chance, 150),
        )
        new = [line.replace("save", "store") if chance.random() < 0.1 else line for line in old]
        at = chance.randrange(150)
        new[at : at + chance.randrange(6)] = _source(chance, chance.randrange(20))
        hunks = difflib.unified_diff(old, new, f"a/{path}", f"b/{path}", lineterm="")
        lines += [f"diff --git a/{path} b/{path}", *hunks]
    return "git diff", "\n".join(lines) + "\n"


def search(chance):
    after, lines = chance.choice([0, 2, 24]), []
    for n in range(chance.randrange(1, 12)):
        path, last = f"{chance.choice(['src', 'lib/a'])}/{_name(chance)}{n}.py", -99
        for number, text in enumerate(_source(chance, 200), 1):
            if "tax_tax" in text or number == 7:
                lines += ["--"] if after and lines and number > last + after + 1 else []
                lines.append(f"{path}:{number}:{text}  # tax_tax")
                last = number
            elif number <= last + after:
                lines.append(f"{path}-{number}-{text}")
    return f"grep -rn -A{after} tax_tax .".replace("-A0 ", ""), "\n".join(lines) + "\n"


def listing(chance):
    def path():
        folders = chance.choices(["src", "docs", "tests", *WORDS[:4]], k=chance.randrange(4))
        return "/".join([*folders, _name(chance) + chance.choice([".py", ".py", ".md", ".c"])])

    return "git ls-files", "".join(
        sorted({f"{path()}\n" for _ in range(chance.randrange(80, 900))})
    )


def chain(chance):
    parts = [make(chance) for make in chance.sample([log, table, diff, search, loop], 3)]
    command = "; ".join(f"echo '--- part {n}'; {part[0]}" for n, part in enumerate(parts))
    return command, "".join(f"--- part {n}\n{part[1]}" for n, part in enumerate(parts))


KINDS = (log, table, records, loop, diff, search, listing, chain)
