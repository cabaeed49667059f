"""Arranges any history as providers demand: each call followed at once by its one result."""

import hashlib
import re
from collections import defaultdict
from collections.abc import Collection, Sequence

from attrs import define, evolve, field, frozen

from toolgist.context.entries import Entry, Reply, Result, Text, ToolUse, checksum
from toolgist.text.notices import notice
from toolgist_protocol import Attachment, Json, Provider

__all__ = [
    "INTERRUPTED",
    "LATER_RESULT",
    "NO_TEXT",
    "Exchange",
    "Ids",
    "Turn",
    "arrange",
    "pair",
    "plain_name",
    "with_images",
]

INTERRUPTED = notice("this call was interrupted before it gave a result")
LATER_RESULT = notice("a later result of an earlier call; nothing was run again")
NO_TEXT = "(empty message)"

_MAX_NAME_CHARS = 64
_NEW_ID_CHARS = 9
"""Mistral's older models take only ids of nine letters or digits."""
_NOT_PLAIN = re.compile(r"[^A-Za-z0-9_-]")


@frozen
class Exchange:
    call: ToolUse
    output: str
    failed: bool
    images: Sequence[Attachment] = ()


@frozen
class Turn:
    role: str
    text: str = ""
    exchanges: list[Exchange] = field(factory=list)
    reply: Reply | None = None
    position: int | None = None
    """Of its first message in the history. A turn that was made for a result has none."""

    def is_from(self, provider: Provider) -> bool:
        return self.reply is not None and self.reply.format == provider

    def is_for(self, provider: Provider | None) -> bool:
        """Whether it holds anything that `provider` takes. Reasoning alone would be refused."""
        own = self.reply.parts if self.reply and self.reply.format == provider else []
        return bool(self.text or self.exchanges or any(part.is_server_side for part in own))

    def parts(self, provider: Provider, text_part: Json) -> list[tuple[Json, Exchange | None]]:
        """The parts that `provider` gave for this turn; otherwise its text and one for each call.

        The format then writes each call's id, name and arguments over its part.
        """
        if self.reply and self.is_from(provider):
            exchanges = iter(self.exchanges)
            return [
                (part.value, None if part.call_id is None else next(exchanges))
                for part in self.reply.parts
            ]
        said: list[tuple[Json, Exchange | None]] = [(text_part, None)] if self.text else []
        return said + [({}, exchange) for exchange in self.exchanges]


def arrange(entries: Sequence[Entry]) -> list[Turn]:
    """A result with no call gets one made for it: as a user's text it would carry their say."""
    calls = pair(entries)
    results = {call: result for result, call in calls.items()}
    seen: defaultdict[str, set[str]] = defaultdict(set)
    for result in calls:
        seen[result.call_id].add(result.text)
    turns: list[Turn] = []
    for position, entry in enumerate(entries):
        if isinstance(entry, Text):
            turns.append(Turn(entry.role, entry.text, reply=entry.reply, position=position))
        elif isinstance(entry, ToolUse):
            if not turns or not _continues(turns[-1], entries[position - 1], entry):
                turns.append(Turn("assistant", position=position))
            turns[-1].exchanges.append(exchange := _exchange(entry, results.get(entry)))
            seen[entry.id].add(exchange.output)
        elif entry not in calls and entry.text not in seen[entry.call_id]:
            output = f"{entry.text}\n{LATER_RESULT}" if seen[entry.call_id] else entry.text
            seen[entry.call_id].add(entry.text)
            exchange = Exchange(
                ToolUse(entry.call_id, entry.name), output, entry.failed, entry.images
            )
            turns.append(Turn("assistant", exchanges=[exchange]))
    settled = map(_settled, turns)
    return [turn for turn in settled if turn.is_for(turn.reply.format if turn.reply else None)]


def with_images(turn: Turn, types: Collection[str]) -> Turn:
    """`turn` with only the images of these media types, and a notice for each of the others."""
    exchanges = []
    for exchange in turn.exchanges:
        kept = [image for image in exchange.images if image.mime_type in types]
        notices = [
            notice(f"an attachment of type {image.mime_type} cannot be shown to this model")
            for image in exchange.images
            if image.mime_type not in types
        ]
        output = "\n".join([exchange.output, *notices])
        exchanges.append(evolve(exchange, output=output, images=kept))
    return evolve(turn, exchanges=exchanges)


def _continues(turn: Turn, previous: Entry, call: ToolUse) -> bool:
    """Whether `call` is part of `turn`. A reply knows its calls, even with results between them."""
    if turn.reply and call.id in turn.reply.call_ids[len(turn.exchanges) :]:
        return True
    return turn.role == "assistant" and not isinstance(previous, Result)


def _settled(turn: Turn) -> Turn:
    """A provider refuses the state of a reply whose text or calls are no longer as it gave them."""
    call_ids = [exchange.call.id for exchange in turn.exchanges]
    if turn.reply and (turn.reply.checksum, turn.reply.call_ids) != (checksum(turn.text), call_ids):
        turn = evolve(turn, reply=None)
    return turn if turn.text.strip() else evolve(turn, text=_no_text(turn.role))


def _batches(entries: Sequence[Entry]) -> dict[ToolUse, int]:
    """For each call, the position of the first of the adjacent calls that it is among."""
    starts, start = {}, 0
    for index, entry in enumerate(entries):
        if isinstance(entry, ToolUse):
            starts[entry] = start
        else:
            start = index + 1
    return starts


def pair(entries: Sequence[Entry]) -> dict[Result, ToolUse]:
    """Where ids repeat, a result answers the first open call of the latest batch that has one."""
    batch_of = _batches(entries)
    waiting: defaultdict[str, list[ToolUse]] = defaultdict(list)
    calls: dict[Result, ToolUse] = {}
    answered: set[str] = set()
    early: list[Result] = []
    for entry in entries:
        if isinstance(entry, ToolUse):
            waiting[entry.id].append(entry)
        elif isinstance(entry, Text) and entry.reply and entry.reply.format == "anthropic":
            # Claude's thinking is bound to what came before it, so no result may be moved there.
            waiting.clear()
        elif isinstance(entry, Result) and (candidates := waiting[entry.call_id]):
            calls[entry] = max(candidates, key=batch_of.__getitem__)
            candidates.remove(calls[entry])
            answered.add(entry.call_id)
        elif isinstance(entry, Result) and entry.call_id not in answered:
            early.append(entry)
    for result in early:
        if candidates := waiting[result.call_id]:
            calls[result] = candidates.pop(0)
    return calls


def plain_name(name: str) -> str:
    """A tool's name in the alphabet that every provider takes."""
    return _NOT_PLAIN.sub("_", name)[:_MAX_NAME_CHARS] or "tool"


@define
class Ids:
    """Makes call ids acceptable and unique. A longer history keeps those of a shorter one."""

    max_chars: int
    plain: bool
    _used: set[str] = field(factory=set, init=False)

    def claim(self, wanted: str) -> str:
        given = _NOT_PLAIN.sub("_", wanted) if self.plain else wanted
        while not 0 < len(given) <= self.max_chars or given in self._used:
            digest = hashlib.sha256(f"{given}{len(self._used)}".encode())
            given = digest.hexdigest()[:_NEW_ID_CHARS]
        self._used.add(given)
        return given


def _exchange(call: ToolUse, result: Result | None) -> Exchange:
    if result is None:
        return Exchange(call, INTERRUPTED, failed=True)
    return Exchange(call, result.text, result.failed, result.images)


def _no_text(role: str) -> str:
    """A user's turn stays, or the model would be asked to go on with its own last one."""
    return NO_TEXT if role == "user" else ""
