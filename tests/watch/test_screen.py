"""The screen, driven by Textual's pilot."""

import asyncio
import contextlib
import sys
import time
import tracemalloc

import pytest
from textual import events

from tests.agent_results import agent_result, begin, build_log, end, numbered
from tests.support import PATIENCE_SECONDS, make_engine
from toolgist.agents.pause import is_paused
from toolgist.watch.app import Watch


class Screen:
    def __init__(self, pilot):
        self.pilot, self.app, self.press = pilot, pilot.app, pilot.press

    def strips(self):
        return self.app.screen._compositor.render_strips()

    @property
    def text(self):
        return "\n".join(strip.text for strip in self.strips())

    def style_of(self, text):
        return next(part.style for strip in self.strips() for part in strip if text in part.text)

    async def shows(self, *texts, without=None):
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not all(text in self.text for text in texts) or (without and without in self.text):
            assert time.monotonic() < deadline, self.text
            await asyncio.sleep(0.05)

    async def answer(self, key, text):
        await self.press(key, *text, "enter")


@pytest.fixture
def watch(root, state):
    """On an engine of its own, to which the `engine` fixture is another process."""

    @contextlib.asynccontextmanager
    async def start(size=(80, 24)):
        with contextlib.closing(make_engine(root, state)) as engine:
            async with Watch(engine).run_test(size=size) as pilot:
                yield Screen(pilot)

    return start


@pytest.mark.parametrize("size", [(80, 24), (140, 40)])
async def test_results_come_as_they_run_and_the_footer_names_the_keys(engine, watch, size):
    async with watch(size) as screen:
        await screen.shows("Nothing has run", "m model's text", "/ search", "p pause", "q quit")
        running = begin(engine, "make all")
        running.write("Compiling part 0\n")
        await screen.shows("claude", "make all", "running", "1  Compiling part 0")
        running.write(numbered(300))
        await screen.shows("301  line 300")
        running.write(build_log(3000, 1500))
        end(running, "Compiling", code=2)
        await screen.shows("exit 2", "%", "1801▌ app.c:2:5: error", "of 3,301 lines")


async def test_what_the_model_did_not_get_is_dimmed_or_folded(engine, watch):
    result = agent_result(engine, "make", build_log(3000, 1500), code=2)
    async with watch() as screen:
        await screen.shows("1500▌", "Compiling part 1497")
        assert screen.style_of("Compiling part 1497").dim
        assert not screen.style_of("'total' undeclared").dim
        colours = {
            part.style.color.number
            for row in screen.strips()
            for part in row
            if part.text == "error"
        }
        assert colours == {1}
        await screen.press("z")
        await screen.shows("1500▌", "lines that the model did not get", without="part 1497")
        await screen.answer(":", "700")
        await screen.shows("700  Compiling part 700")
        await screen.press("m")
        await screen.shows(
            "what the model got", *(line[:70] for line in result.llm_content.split("\n")[:5])
        )


async def test_keys_step_through_failures_and_matches(engine, watch):
    agent_result(engine, "make", build_log(3000, 400, 1500, 2600), code=2)
    async with watch() as screen:
        await screen.shows(" 400▌")
        for key, place in [("]", "1500▌"), ("]", "2600▌"), ("]", " 400▌"), ("[", "2600▌")]:
            await screen.press(key)
            await screen.shows(place)
        await screen.answer("/", "compiling part 2?77$")
        await screen.shows("Match on line 77", "77  Compiling part 77")
        assert screen.style_of("Compiling part 77").bgcolor.number == 11
        for key, line in [("n", 277), ("N", 77), ("N", 277)]:
            await screen.press(key)
            await screen.shows(f"Match on line {line}")
        for pattern, message in [("COMPILING", "No line matches"), ("(", "invalid pattern")]:
            await screen.answer("/", pattern)
            await screen.shows(message)


async def test_the_list_is_filtered_and_keeps_the_result_that_is_being_read(engine, watch):
    agent_result(engine, "false", "no\n", code=1, budget=None)
    agent_result(engine, "seq 9000", numbered(9000))
    agent_result(engine, "", "three issues\n", tool="mcp__tracker__search", budget=None)
    async with watch() as screen:
        await screen.shows("mcp__tracker__se", "1  three issues", "the model got all of it")
        await screen.press("f")
        await screen.shows("only failed─", "1  no", without="seq 9000")
        await screen.press("f", "s")
        await screen.shows("only summarized─", "▌ line 1", without="false")
        await screen.press("s", "home", "enter")
        await screen.shows("1  three issues")
        agent_result(engine, "date", "today\n", budget=None)
        await screen.shows("date", "1  three issues")


async def test_an_outputs_text_stays_text(engine, watch):
    text = "[bold red]markup[/] [@click=app.quit]x[/]\n\x1b]0;title\x07\x1b[2Ja\x00\x0c\u202eb\n"
    agent_result(engine, "echo '[/] [b]\x1b[2J'", text, budget=None)
    async with watch((140, 24)) as screen:
        await screen.shows("[bold red]markup[/] [@click=app.quit]x[/]", "echo '[/] [b]'", "a␀��b")
        assert screen.text.replace("\n", "").isprintable()
        await screen.answer(":", "[/]")
        await screen.shows("[/] is not a line's number")


async def test_a_million_lines_and_a_huge_one_take_little_memory(engine, watch):
    output = numbered(1_000_000) + "x" * 20_000_000 + "\nthe end\n"
    agent_result(engine, "generate", output)
    async with watch() as screen:
        await screen.shows("line 1")
        tracemalloc.start()
        try:
            await screen.answer(":", "765432")
            await screen.shows("765432  line 765432")
            await screen.press("end")
            await screen.shows("1000000", "xxx›", "the end")
            assert tracemalloc.get_traced_memory()[1] < len(output) // 4
        finally:
            tracemalloc.stop()


async def test_a_place_opens_in_the_editor(engine, watch, root, monkeypatch):
    (root / "app.c").write_text("int main() {\n    total++;\n}\n")
    script = "import sys; open('%s', 'w').write(repr(sys.argv[1:]))" % (root / "opened")
    (root / "editor.py").write_text(script)
    monkeypatch.delenv("VISUAL", raising=False)
    monkeypatch.delenv("EDITOR", raising=False)
    agent_result(engine, "make", build_log(3000, 1500), code=2)
    async with watch() as screen:
        await screen.shows("1500▌")
        await screen.press("o")
        await screen.shows("set $EDITOR")
        monkeypatch.setenv("EDITOR", f"{sys.executable} {root / 'editor.py'}")
        await screen.press("o")
        assert (root / "opened").read_text() == repr(["+2", str(root / "app.c")])
        await screen.press("tab", "up", "o")
        await screen.shows("line 1499 names no file")


async def test_a_key_pauses_and_resumes(watch, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path))
    async with watch() as screen:
        await screen.press("p")
        await screen.shows("PAUSED", "p resume")
        assert is_paused()
        await screen.press("p")
        await screen.shows("p pause", without="PAUSED")
        assert not is_paused()


async def test_an_output_that_has_gone_is_named(engine, watch, state):
    gone = agent_result(engine, "seq 9000", numbered(9000))
    agent_result(engine, "true", "")
    async with watch() as screen:
        await screen.shows("seq 9000")
        (state / "outputs" / gone.id).unlink()
        await screen.press("down")
        await screen.shows("cannot read the stored output")


async def test_a_long_line_pans_and_the_wheel_scrolls(engine, watch):
    agent_result(
        engine, "cat wide", "日" * 50 + "middle" + "x" * 900 + "far\n" + numbered(99), budget=None
    )
    async with watch() as screen:
        await screen.shows("日日", without="middle")
        await screen.press("enter", "right")
        await screen.shows("middle")
        await screen.answer("/", "far")
        await screen.shows("xxfar", without="middle")
        await screen.answer(":", "1")
        pane = screen.app.focused
        for _ in range(20):
            pane.post_message(events.MouseScrollDown(pane, 5, 5, 0, 0, 0, False, False, False))
        await screen.shows("line 45", without="日日")


async def test_every_key_is_harmless_with_no_result_and_on_a_tiny_screen(engine, watch):
    keys = [
        *"mmzz][ofsfsjkgG",
        "enter",
        "enter",
        "right",
        "/",
        "x",
        "enter",
        "n",
        ":",
        "9",
        "enter",
    ]
    async with watch((12, 5)) as screen:
        await screen.press(*keys)
        running = begin(engine, "serve")
        await screen.pilot.resize_terminal(130, 30)
        await screen.shows("serve", "running")
        await screen.press(*keys, "m")
        await screen.shows("has no text for a model: it is running")
        running.write("done\n")
        end(running, "done\n")
        await screen.shows("what the model got", "1  done", without="no text")
