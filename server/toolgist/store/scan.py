"""Finds the alarming and the rare lines of a large output, at nearly the speed of reading it."""

import heapq
import itertools
import math
import random
import string
import threading
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor

from toolgist.store.output import Output
from toolgist.text.lines import ZEROED
from toolgist.text.patterns import Pattern, PatternError, compile_pattern, matching_lines

__all__ = [
    "by_oddness",
    "chunk_starts",
    "find_distinct",
    "find_rare",
    "find_unlike",
    "sample_lines",
]

_CHUNK_BYTES = 1 << 20
_OVERLAP_BYTES = 1 << 10
_SLICE_BYTES = 1 << 15
_THREADS = 2
"""RE2 lets go of the GIL while it scans."""
_CHUNKS_PER_BATCH = 64
_HITS_PER_CHUNK = 48
_MAX_SHAPES = 20_000
_SHAPE_BYTES = 120
_VARYING_BYTES = b"0123456789abcdefABCDEF"
"""Lines that differ only in these (counters, times, hashes, ids) have one shape."""
_WORD_BYTES = (string.ascii_letters + string.digits + "_./\\-").encode()
_END_BYTES = 12
_COUNTED_LINES = 2000
"""A sample of this size shows what is common."""

_BLURS = tuple(
    (bytes.maketrans(_VARYING_BYTES, b"0" * len(_VARYING_BYTES)), dropped)
    for dropped in (
        b"",
        _VARYING_BYTES,
        _VARYING_BYTES + string.ascii_lowercase.encode(),
        _WORD_BYTES,
        _WORD_BYTES + bytes(range(128, 256)),
    )
)
"""Arguments of `bytes.translate`, each of which makes more lines the same than the one before."""
_RARE_USES, _LINES_A_SHAPE = 20, 20
_SAMPLED_PLACES, _LINES_A_PLACE, _PLACE_BYTES = 250, 4, 2048
_UNLIKE_PER_CHUNK, _MAX_UNLIKE, _MAX_UNLIKE_VISITS = 1000, 2000, 20_000

_holding_the_gil = threading.Lock()

Hit = tuple[bytes, int]  # A line's shape, and the offset of its match.


def find_distinct(output: Output, pattern: str, limit: int, check: Callable[[], None]) -> list[int]:
    """The offsets of at most `limit` matches: one for each shape of line, rare shapes first."""
    compiled = compile_pattern(pattern, ignore_case=True, latin1=True)

    def scan(offset: int) -> list[Hit]:
        check()
        return _scan(output, compiled, offset)

    first: dict[bytes, int] = {}
    counts: Counter[bytes] = Counter()
    starts = range(0, output.size, _CHUNK_BYTES)
    with ThreadPoolExecutor(_THREADS) as pool:
        for batch in range(0, len(starts), _CHUNKS_PER_BATCH):
            for hits in pool.map(scan, starts[batch : batch + _CHUNKS_PER_BATCH]):
                for shape, offset in hits:
                    if shape in first or len(first) < _MAX_SHAPES:
                        first.setdefault(shape, offset)
                        counts[shape] += 1
    shapes = sorted(first, key=counts.__getitem__)
    return [first[shapes[index]] for index in by_oddness(shapes)[:limit]]


def chunk_starts(output: Output, most_bytes: int) -> Sequence[int]:
    """Of an output over `most_bytes`, evenly spaced chunks of that much."""
    return range(0, output.size, _CHUNK_BYTES * math.ceil(output.size / most_bytes))


def sample_lines(output: Output) -> list[bytes]:
    """A few from each of many places, the same each time. None is blank or very long."""
    offsets = sorted(random.Random(0).choices(range(output.size), k=_SAMPLED_PLACES))
    places = (output.read(at, _PLACE_BYTES).split(b"\n", _LINES_A_PLACE + 1) for at in offsets)
    return [line for lines in places for line in lines[1:-1] if line.strip()]


def find_unlike(
    output: Output, pattern: str, starts: Sequence[int], check: Callable[[], None]
) -> tuple[dict[int, bytes], Sequence[int]]:
    """The lines that a pattern does not match, by offset; and the chunks that have too many."""
    try:
        usual = compile_pattern(rf"(?:(?:{pattern}|\r?)\n)*", multiline=True)
    except PatternError:  # It is too large.
        return {}, starts
    first: dict[bytes, tuple[int, bytes]] = {}
    left, visits = [], 0
    for start in starts:
        check()
        is_spent = visits > _MAX_UNLIKE_VISITS or len(first) > _MAX_UNLIKE
        found = [] if is_spent else list(_unlike(output, usual, start))
        visits += len(found)
        if is_spent or len(found) == _UNLIKE_PER_CHUNK:
            left.append(start)
            continue
        for offset, line in found:
            first.setdefault(line.translate(ZEROED), (offset, line))
    return dict(first.values()), left


def find_rare(
    output: Output, limit: int, starts: Sequence[int], check: Callable[[], None]
) -> list[int]:
    """The offsets of at most `limit` lines of a shape that hardly any other has, rarest first."""
    if not starts:
        return []
    sample = _whole_lines(output, output.size // 2)[1][: _SLICE_BYTES * 4]
    blurs = list(_BLURS)
    while blurs and len(set(_shapes(sample, blurs[0]))) * _LINES_A_SHAPE > sample.count(b"\n"):
        del blurs[0]
    counts: Counter[bytes] = Counter()
    chunk_of: dict[bytes, int] = {}
    for start in starts if blurs else ():
        check()
        uses = Counter(_shapes(_whole_lines(output, start)[1], blurs[0]))
        if len(counts) > _MAX_SHAPES:
            uses = Counter({shape: n for shape, n in uses.items() if shape in counts})
        counts.update(uses)
        chunk_of.update(dict.fromkeys(uses, start))
    # A line that is rare even when blurred has other words, and not just a longer number.
    peers: Counter[tuple[int, bytes]] = Counter()
    for shape, count in counts.items():
        for level, (_, dropped) in enumerate(blurs):
            peers[level, shape.translate(None, dropped)] += count

    def commonness(shape: bytes) -> list[int]:
        own = (peers[level, shape.translate(None, each[1])] for level, each in enumerate(blurs))
        return [min(count, _RARE_USES) for count in own][::-1]

    rare = (shape for shape, count in counts.items() if count < _RARE_USES)
    offsets = []
    for shape in heapq.nsmallest(limit, rare, commonness):
        check()
        start, data = _whole_lines(output, chunk_of[shape])
        blurred = b"\n" + data.translate(*blurs[0]) + b"\n"
        index = blurred.count(b"\n", 0, blurred.find(b"\n" + shape + b"\n"))
        offsets.append(start + len(data) - len(data.split(b"\n", index)[-1]))
    return offsets


def by_oddness(lines: Sequence[bytes]) -> list[int]:
    """The indexes of the lines, first those whose start, end and punctuation few others share."""
    punctuation = b"\n".join(lines).translate(None, _WORD_BYTES).split(b"\n")[: len(lines)]
    traits = [punctuation, [line[:16] for line in lines], [line[-_END_BYTES:] for line in lines]]
    step = len(lines) // _COUNTED_LINES + 1
    peers = [map(Counter(trait[::step]).get, trait, itertools.repeat(0)) for trait in traits]
    shared = list(map(sum, zip(*peers, strict=True)))
    return sorted(range(len(lines)), key=shared.__getitem__)


def _whole_lines(output: Output, offset: int) -> tuple[int, bytes]:
    """The lines that start in a chunk, and their offset; of a long line, the part that is in it."""
    data = output.read(offset, _CHUNK_BYTES + _OVERLAP_BYTES)
    skip = data.find(b"\n", 0, _OVERLAP_BYTES) + 1 if offset else 0
    return offset + skip, data[skip : data.find(b"\n", _CHUNK_BYTES) + 1 or len(data)]


def _unlike(output: Output, usual: Pattern, start: int) -> Iterator[tuple[int, bytes]]:
    """One match of `usual` takes a whole run of lines, so Python sees only those that end one."""
    (offset, data), position = _whole_lines(output, start), 0
    for _ in range(_UNLIKE_PER_CHUNK):
        at = usual.match(data, position).end()
        if not (position := data.find(b"\n", at) + 1):
            return
        yield offset + at, data[at : position - 1][:_PLACE_BYTES]


def _shapes(data: bytes, blur: tuple[bytes, bytes]) -> list[bytes]:
    return data.translate(*blur).removesuffix(b"\n").split(b"\n")


def _scan(output: Output, pattern: Pattern, offset: int) -> list[Hit]:
    offset, data = _whole_lines(output, offset)
    found = list(itertools.islice(matching_lines(pattern, data), _HITS_PER_CHUNK + 1))
    if len(found) <= _HITS_PER_CHUNK:
        return [(_shape(data, start, at, end), offset + at) for start, at, end in found]
    return _scan_dense(data, pattern, offset)


def _scan_dense(data: bytes, pattern: Pattern, offset: int) -> list[Hit]:
    """Too many matches to visit in Python, so one line of each shape is picked out first."""
    examples = _examples(data)
    lines = list(examples.values())
    if len(lines) > 8 * _HITS_PER_CHUNK:
        lines = [lines[index] for index in by_oddness(list(examples))]
    text = b"\n".join(lines)
    found = itertools.islice(matching_lines(pattern, text), 8 * _HITS_PER_CHUNK)
    hits = {_shape(text, start, at, end): (start, at, end) for start, at, end in found}
    shapes = list(hits)
    rarest = [shapes[index] for index in by_oddness(shapes)[:_HITS_PER_CHUNK]]
    return [
        (shape, offset + data.find(text[start:end]) + at - start)
        for shape in rarest
        for start, at, end in [hits[shape]]
    ]


def _examples(data: bytes) -> dict[bytes, bytes]:
    """A line for each shape. This holds the GIL, so it works in slices and on one thread."""
    examples: dict[bytes, bytes] = {}
    start = 0
    with _holding_the_gil:
        while start < len(data):
            end = data.find(b"\n", start + _SLICE_BYTES) + 1 or len(data)
            lines, start = data[start:end], end
            shapes = lines.translate(None, _VARYING_BYTES).split(b"\n")
            examples.update(zip(shapes, lines.split(b"\n"), strict=True))
    return examples


def _shape(data: bytes, start: int, at: int, end: int) -> bytes:
    around = data[max(start, at - _SHAPE_BYTES) : min(end, at + _SHAPE_BYTES)]
    return around.translate(None, _VARYING_BYTES)
