"""Results as an agent's adapter stores them, without an agent."""

from toolgist.engine.hosted import Host, Hosted
from toolgist_protocol import FormatResultParams


def begin(engine, command, *, agent="claude", conversation="first", tool="bash"):
    """A running result, to which the test may `write`."""
    source, engine.source = engine.source, agent
    arguments = {"command": command} if command else {}
    params = FormatResultParams(tool=tool, arguments=arguments)
    hosted = Hosted(engine, params, Host(conversation=conversation))
    engine.source = source
    return hosted


def end(hosted, alone, *, code=0, budget=2000, is_cut=True):
    """`alone` is what the agent would have shown. With no budget, the model got that."""
    hosted.end(None, code)
    presented = hosted.preview(budget or len(alone) + 1000)
    hosted.note_alone(alone, len(alone), is_cut, presented if budget else None)
    return hosted.finish(presented)


def agent_result(engine, command, output, *, shown=None, code=0, budget=2000, **origin):
    """Alone, the agent would have shown the first `shown` characters."""
    hosted = begin(engine, command, **origin)
    hosted.write(output)
    return end(hosted, output[:shown], code=code, budget=budget, is_cut=bool(shown))


def numbered(count):
    return "".join(f"line {number}\n" for number in range(1, count + 1))


def build_log(count, *error_lines):
    """A compiler's error about `app.c` on each of those lines."""
    lines = [f"Compiling part {number}\n" for number in range(1, count + 1)]
    for order, line in enumerate(error_lines):
        name = ("total", "price", "weight")[order]
        lines[line - 1] = f"app.c:{order + 2}:5: \x1b[31merror\x1b[0m: '{name}' undeclared\n"
    return "".join(lines)
