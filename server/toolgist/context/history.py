"""A history whose results are being replaced, and the tokens that it takes as it stands."""

import json
from collections.abc import Mapping, Sequence

from attrs import evolve

from toolgist.context.entries import Entry, Reply, Result, Text, ToolUse, compact
from toolgist.context.formats.anthropic import without_thinking
from toolgist.context.turns import INTERRUPTED, LATER_RESULT, NO_TEXT, Turn, arrange, pair
from toolgist.text.tokens import TokenCounter
from toolgist_protocol import Message, to_wire

__all__ = ["History"]

_FRAMING_TOKENS = 4
"""What a provider puts round each message: its role, and marks for its start and end."""
_IMAGE_TOKENS = 1600
"""About what providers charge for a screenshot, once they have scaled it."""


class History:
    def __init__(self, entries: Sequence[Entry], count: TokenCounter) -> None:
        self.entries = entries
        self.calls = pair(entries)
        self._count = count
        self._turns = arrange(entries)
        self._positions = {it: at for at, it in enumerate(entries) if not isinstance(it, Text)}
        self.reset({entry: entry for entry in entries if isinstance(entry, Result)})

    def reset(self, results: Mapping[Result, Result]) -> None:
        self.results = {result: result for result in results}
        """For each result that was given, what now stands in its place."""
        self.tokens = self._total()
        self._unchanged = list(self._turns)
        """The turns that no replaced result comes before."""
        self._replies: dict[int, Reply] = {}
        for result, replacement in results.items():
            self.replace(result, replacement)

    def replace(self, result: Result, replacement: Result) -> None:
        """Also takes out Claude's thinking after that result, which it would now refuse."""
        if replacement is self.results[result]:
            return
        self.tokens += self.size(replacement) - self.size(self.results[result])
        self.results[result] = replacement
        sent_at = self._positions[self.calls.get(result, result)]
        while self._unchanged and ((at := self._unchanged[-1].position) is None or at > sent_at):
            turn = self._unchanged.pop()
            if at and turn.reply and (reply := without_thinking(turn.reply)) != turn.reply:
                self.tokens += self._state(evolve(turn, reply=reply)) - self._state(turn)
                self._replies[at] = reply

    def size(self, result: Result) -> int:
        return self._count(result.text) + _IMAGE_TOKENS * len(result.images)

    def unseen(self) -> dict[Result, None]:
        """The results that came after the model's last turn, in their order."""
        starts = (turn.position for turn in self._turns if turn.role == "assistant")
        last = max((start for start in starts if start is not None), default=-1)
        return dict.fromkeys(result for result in self.results if self._positions[result] > last)

    def messages(self, given: Sequence[Message]) -> list[Message]:
        """`given`, from which the entries were read, with the changes."""
        messages = list(given)
        for position, reply in self._replies.items():
            data = json.loads(given[position].data_json or "{}") | {"reply": to_wire(reply)}
            messages[position] = evolve(given[position], data_json=compact(data))
        for result, now in self.results.items():
            if now is not result:
                data_json = compact({**now.data, "output": now.output})
                messages[self._positions[result]] = Message(
                    kind="tool_result", content=now.headline, data_json=data_json
                )
        return messages

    def _total(self) -> int:
        """What `serializeMessages` would send, with the calls and results that it has to add."""
        answered = set(self.calls.values())
        sent: list[tuple[str, ...]] = []
        for entry in self.entries:
            if isinstance(entry, Text):
                if entry.text.strip() or entry.role == "user":
                    sent.append((entry.text if entry.text.strip() else NO_TEXT,))
            elif isinstance(entry, ToolUse):
                sent.append((entry.id, entry.name, entry.arguments_json))
                if entry not in answered:
                    sent.append((entry.id, INTERRUPTED))
            else:
                sent.append((entry.call_id,))
                if entry not in self.calls:
                    sent.append((entry.call_id, entry.name, "{}", LATER_RESULT))
        framed = sum(_FRAMING_TOKENS + sum(map(self._count, texts)) for texts in sent)
        return framed + sum(map(self.size, self.results)) + sum(map(self._state, self._turns))

    def _state(self, turn: Turn) -> int:
        parts = turn.reply.parts if turn.reply else []
        return sum(self._count(compact(state)) for part in parts if (state := part.state))
