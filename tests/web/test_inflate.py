import gzip
import zlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from toolgist.web.inflate import inflate
from toolgist.web.reply import WebError

PACKERS = [
    gzip.compress,
    zlib.compress,
    lambda data: zlib.compress(data, wbits=-15),
    lambda data: gzip.compress(data[:3]) + gzip.compress(data[3:]) + bytes(4),
]


@given(st.binary(), st.sampled_from([1, 40_000]), st.sampled_from(PACKERS), st.integers(1, 50))
def test_any_chunking_gives_the_same_bytes(unit, times, pack, size):
    packed = pack(unit * times)
    chunks = (packed[start : start + size] for start in range(0, len(packed), size))
    assert b"".join(inflate(chunks)) == unit * times


def test_one_small_chunk_inflates_in_small_pieces():
    sizes = [len(piece) for piece in inflate([gzip.compress(bytes(8 << 20))])]
    assert sum(sizes) == 8 << 20
    assert max(sizes) <= 256 << 10


@pytest.mark.parametrize(
    ("packed", "error"),
    [(gzip.compress(b"hello", mtime=0)[:-6], "ends too soon"), (b"\xff" * 9, "damaged")],
)
def test_damage_is_an_error(packed, error):
    with pytest.raises(WebError, match=error):
        list(inflate([packed]))
