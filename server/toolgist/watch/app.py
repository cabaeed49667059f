"""The screen: its panes, its keys, and following the store."""

import functools
import subprocess
import threading
from collections.abc import Sequence
from typing import ClassVar

from rich.text import Text
from textual import events
from textual.app import App, ComposeResult, SuspendNotSupported
from textual.binding import Binding, BindingType
from textual.containers import Container
from textual.content import Content
from textual.message import Message
from textual.widgets import Static

from toolgist.agents import pause
from toolgist.agents.collect import collect
from toolgist.core.cancellation import Cancellation, CancelledError
from toolgist.engine import Engine
from toolgist.engine.results import Update
from toolgist.panel.listing import ListRow, list_row, printable
from toolgist.store.errors import StoreError, UnknownResultError
from toolgist.store.reader import Reader
from toolgist.store.record import Record
from toolgist.text.patterns import PatternError, compile_pattern
from toolgist.watch.lines import Lines
from toolgist.watch.output_pane import OutputPane
from toolgist.watch.reading import editor_command, failure_lines, link_on, next_match
from toolgist.watch.result_list import MAX_RESULTS, ResultList
from toolgist_protocol import OutputMatch

__all__ = ["Watch"]

_LOOK_SECONDS = 0.3
_SIDE_BY_SIDE_COLUMNS = 120
_SEARCH = "Search for"
_KEYS = {
    "tab": "pane",
    "m": "model's text",
    "z": "fold",
    "/": "search",
    "n N": "match",
    "] [": "failure",
    ":": "line",
    "o": "open file",
    "f": "only failed",
    "s": "only summarized",
    "p": "pause",
    "q": "quit",
}


class Watch(App[None]):
    """It draws in the terminal's own colours, and so suits a light one and a dark one alike."""

    CSS = """
    #panes { layout: vertical; height: 1fr; }
    ResultList, OutputPane {
        border-top: solid ansi_bright_black;
        border-title-color: ansi_default;
        scrollbar-size: 0 0;
        &:focus { border-top: solid ansi_cyan; border-title-style: bold; }
    }
    ResultList { height: 30%; min-height: 3; }
    OutputPane { height: 1fr; }
    #panes.wide {
        layout: horizontal;
        ResultList { width: 38%; max-width: 72; height: 1fr; margin-right: 2; }
        OutputPane { width: 1fr; }
    }
    #status { height: 1; text-wrap: nowrap; text-overflow: ellipsis; }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        ("enter", "enter"),
        ("escape", "leave"),
        ("m", "model_text"),
        ("z", "fold"),
        ("slash", f"ask({_SEARCH!r})"),
        ("colon", "ask('Go to line')"),
        ("n", "match(1)"),
        ("N", "match(-1)"),
        ("right_square_bracket", "failure(1)"),
        ("left_square_bracket", "failure(-1)"),
        ("o", "open"),
        ("f", "only_failed"),
        ("s", "only_summarized"),
        ("p", "pause"),
        ("q", "quit"),
        Binding("ctrl+c", "quit", priority=True),
    ]
    ENABLE_COMMAND_PALETTE = False

    class Changed(Message):
        def __init__(self, rows: Sequence[ListRow]) -> None:
            super().__init__()
            self.rows = rows

    def __init__(self, engine: Engine) -> None:
        """Raises `StoreError` before the screen is taken over."""
        super().__init__()
        self.theme, self.animation_level = "ansi-dark", "none"
        self._engine, self._results = engine, engine.results
        self._follower = self._results.follow()
        self._follower.start(engine.folders)
        records = self._results.newest(MAX_RESULTS)
        self._first_rows = [list_row(Update(one, self._results.entry(one))) for one in records]
        self._ended = threading.Event()
        self._list, self._output = ResultList(self._show_chosen), OutputPane()
        self._record: Record | None = None
        self._shows_model_text = False
        self._question = self._answer = self._pattern = ""
        self._searching = Cancellation()

    def compose(self) -> ComposeResult:
        yield Container(self._list, self._output, id="panes")
        yield Static(id="status")
        yield Static(id="keys")

    def on_mount(self) -> None:
        self.set_focus(self._list)
        self._list.take(self._first_rows)
        threading.Thread(target=self._follow, name="follower", daemon=True).start()

    def on_unmount(self) -> None:
        self._ended.set()
        self._searching.cancel()

    def on_resize(self, event: events.Resize) -> None:
        is_wide = event.size.width >= _SIDE_BY_SIDE_COLUMNS
        self.query_one("#panes").set_class(is_wide, "wide")
        self._list.item_height = 2 if is_wide else 1
        self._list.take()

    def on_watch_changed(self, changed: Changed) -> None:
        self._list.take(changed.rows)

    def on_key(self, event: events.Key) -> None:
        """An answer is typed here, since an `Input` would lose keys typed before it shows."""
        if not self._question or event.key == "escape":
            return
        event.prevent_default()
        if event.key == "enter":
            self._submit()
        elif event.key in ("backspace", "ctrl+u"):
            self._prompt(self._answer[:-1] if event.key == "backspace" else "")
        elif event.is_printable:
            self._prompt(f"{self._answer}{event.character}")

    def on_paste(self, event: events.Paste) -> None:
        if self._question:
            self._prompt(self._answer + event.text.strip("\r\n").partition("\n")[0])

    def action_enter(self) -> None:
        if self.focused is not self._output:
            self.set_focus(self._output)
        elif not self._output.unfold():
            self.action_open()

    def action_leave(self) -> None:
        if not self._question:
            self.set_focus(self._list)
        self._question = ""
        self._searching.cancel()
        self._say("")

    def action_model_text(self) -> None:
        self._shows_model_text = not self._shows_model_text
        self._record = None
        self._show_chosen()

    def action_fold(self) -> None:
        self._output.fold(not self._output.is_folding, self._output.line)

    def action_ask(self, question: str) -> None:
        self._question = question
        self._prompt("")

    def action_match(self, step: int) -> None:
        if self._pattern:
            self._start_search(self._output.line, step)
        else:
            self.action_ask(_SEARCH)

    def action_failure(self, step: int) -> None:
        if self._shows_model_text:
            self.action_model_text()
        if not (lines := failure_lines(self._record) if self._record else []):
            return self._say("No failure was found in this output")
        ahead = [line for line in lines[::step] if (line - self._output.line) * step > 0]
        line = (ahead or lines[::step])[0]
        self.set_focus(self._output)
        self._output.go_to(line)
        return self._say(f"Failure {lines.index(line) + 1} of {len(lines)}")

    def action_open(self) -> None:
        if not (self._record and self._output.lines):
            return
        model_text = self._output.lines.reader if self._shows_model_text else None
        try:
            link = link_on(self._engine, self._record, self._output.line, model_text)
            if link is None:
                raise ValueError(f"line {self._output.line} names no file that exists")
            command = editor_command(link)
        except (StoreError, UnknownResultError, ValueError) as error:
            self._say(f"Cannot open it: {error}")
            return
        try:
            with self.suspend():
                problem = _run(command)
        except SuspendNotSupported:
            problem = _run(command)
        self._say(problem)

    def action_only_failed(self) -> None:
        self._list.only_failed = not self._list.only_failed
        self._list.take()

    def action_only_summarized(self) -> None:
        self._list.only_summarized = not self._list.only_summarized
        self._list.take()

    def action_pause(self) -> None:
        try:
            (pause.resume if pause.is_paused() else pause.pause)()
        except OSError as error:
            self._say(f"Cannot pause or resume: {error}")
        self._label()

    def _follow(self) -> None:
        """On a thread of its own, which wakes the screen only when something has changed."""
        was_paused = pause.is_paused()
        while not self._ended.wait(_LOOK_SECONDS):
            collect()
            rows = [list_row(update) for update in self._follower.changes()]
            if rows or pause.is_paused() != was_paused:
                was_paused = pause.is_paused()
                self.post_message(self.Changed(rows))

    def _show_chosen(self) -> None:
        row, shown = self._list.chosen, self._record
        if not (row and shown and row.id == shown.id and shown.status != "running"):
            self._open(row.id if row else None)
        self._label()

    def _open(self, result_id: str | None) -> None:
        earlier, self._record = self._record, None
        if not (earlier and earlier.id == result_id and self._output.lines):
            earlier = None
            self._searching.cancel()
            self._say("")
        if result_id is None:
            return self._output.show(None, (), 1)
        try:
            record = self._record = self._results.record(result_id)
            read = self._results.model_text if self._shows_model_text else self._results.reader
            lines = Lines(read(record))
        except (StoreError, UnknownResultError) as error:
            self._say(str(error))
            return self._output.show(None, (), 1)
        if self._shows_model_text:
            return self._output.show(lines, (), 1)
        if record.status == "running":
            return (
                self._output.extend(lines) if earlier else self._output.show(lines, (), lines.count)
            )
        is_being_read = earlier and not self._output.is_at_end
        line = self._output.line if is_being_read else next(iter(failure_lines(record)), 1)
        return self._output.show(lines, _unseen(record), line)

    def _prompt(self, answer: str) -> None:
        self._answer = answer
        text = printable(f"{self._question}: {answer}")[-self.size.width + 2 :]
        self.query_one("#status", Static).update(Content.assemble(text, (" ", "reverse")))

    def _submit(self) -> None:
        question, self._question, answer = self._question, "", self._answer
        self._say("")
        self.set_focus(self._output)
        if question == _SEARCH:
            self._search_for(answer)
        elif (digits := answer.strip().replace(",", "")).isdecimal() and len(digits) < 19:
            self._output.go_to(int(digits))
        elif answer:
            self._say(f"{answer} is not a line's number")

    def _search_for(self, text: str) -> None:
        """A pattern with no capital matches either case. An empty one ends the search."""
        pattern = f"(?i){text}" if text and text == text.lower() else text
        try:
            self._output.pattern = compile_pattern(pattern) if pattern else None
        except PatternError as error:
            self._say(str(error).replace("(?i)", ""))
            return
        self._pattern = pattern
        self._output.refresh()
        if pattern:
            self._start_search(self._output.line - 1, 1)

    def _start_search(self, line: int, step: int) -> None:
        self._searching.cancel()
        if self._output.lines:
            self._searching, shown = Cancellation(), self._output.lines.reader
            reader = Reader(shown.output, shown.renderer, self._searching.check)
            self.set_focus(self._output)
            self._say("Searching…")
            self.run_worker(functools.partial(self._search, reader, line, step), thread=True)

    def _search(self, reader: Reader, line: int, step: int) -> None:
        def arrive(match: OutputMatch | None) -> None:
            self._say(f"Match on line {match.line}" if match else "No line matches")
            if match:
                self._output.go_to(match.line, match.column)

        try:
            match = next_match(reader, self._pattern, line, step)
            reader.check()
            self.call_from_thread(arrive, match)
        except StoreError as error:
            self.call_from_thread(self._say, str(error))
        except CancelledError:
            return

    def _say(self, message: str) -> None:
        if not self._question:
            self.query_one("#status", Static).update(Content(printable(message)))

    def _label(self) -> None:
        """Writes the panes' titles and the keys."""
        is_paused, rows = pause.is_paused(), self._list
        filters = {"failed": rows.only_failed, "summarized": rows.only_summarized}
        only = " and ".join(name for name, is_on in filters.items() if is_on)
        rows.border_title = Content.assemble(
            (" PAUSED ", "bold reverse ansi_red") if is_paused else "",
            " " if is_paused else "",
            printable(f"Results in {self._engine.folders[0].name}"),
            f", only {only}" if only else "",
        )
        self._output.border_title = Content(_title(self._record, self._shows_model_text))
        names = _KEYS | {
            "p": "resume" if is_paused else "pause",
            "m": "whole output" if self._shows_model_text else "model's text",
        }
        self.query_one("#keys", Static).update(_footer(names, self.size.width))


def _unseen(record: Record) -> list[range]:
    unseen = record.details.unseen if record.is_summarized else ()
    return [range(first, last + 1) for first, last in unseen]


def _title(record: Record | None, shows_model_text: bool) -> str:
    if record is None:
        return ""
    if record.result is None:
        return f"{record.id}: {record.status}"
    if record.is_cut_by_agent:
        return f"{record.id}: the model got the agent's own cut of this"
    if shows_model_text:
        return f"{record.id}: what the model got"
    total = record.result["metadata"]["lines"]
    if not record.is_summarized:
        return f"{record.id}: the model got all of it"
    quoted = total - sum(map(len, _unseen(record)))
    return f"{record.id}: the model got a summary, with {quoted:,} of {total:,} lines"


def _footer(names: dict[str, str], width: int) -> Text:
    """On as many lines as it takes, each of which breaks between two keys."""
    lines = [Text()]
    for key, name in names.items():
        item = Text.assemble((key, "bold cyan"), f" {name}  ")
        if len(lines[-1]) + len(item) > width:
            lines.append(Text())
        lines[-1].append(item)
    return Text("\n").join(lines)


def _run(command: Sequence[str]) -> str:
    """Returns what went wrong, if anything."""
    try:
        code = subprocess.call(command)
    except OSError as error:
        return f"Cannot start {command[0]}: {error.strerror}"
    return f"{command[0]} exited with code {code}" if code else ""
