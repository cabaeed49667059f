import json

from hypothesis import given
from hypothesis import strategies as st

from toolgist.lsp.transport import FrameError, frame, read_frames

BODIES = st.builds(
    lambda text, indent: (
        json.dumps([text], ensure_ascii=False, indent=indent)
        .replace("\n", "\r\n\r\n")
        .encode(errors="replace")
    ),
    st.text() | st.just("Content-Length: 3\r\n\r\n"),
    st.sampled_from([None, 1]),
)


def frames_of(data, size, **limits):
    chunks = (data[start : start + size] for start in range(0, len(data), size))
    return list(read_frames(lambda: next(chunks, b""), **limits))


@given(st.lists(BODIES), st.integers(1, 200))
def test_bodies_come_out_as_they_went_in_however_the_stream_is_split(bodies, size):
    assert frames_of(b"".join(map(frame, bodies)), size) == bodies


@given(st.binary(), st.integers(1, 200))
def test_it_finds_the_next_frame_after_any_junk(junk, size):
    assert frames_of(junk + frame(b"{}"), size)[-1] == b"{}"


@given(st.integers(0, 300), st.integers(1, 200))
def test_a_false_length_costs_at_most_the_next_frame(length, size):
    data = b'Content-Length: %d\r\n\r\n{"a": 1}' % length + frame(b"[1]") + frame(b"[2]")
    assert frames_of(data, size)[-1] == b"[2]"


def test_a_message_over_the_limit_is_refused_and_skipped():
    refusal, body = frames_of(frame(b"x" * 200_000) + frame(b"{}"), 999, max_bytes=100)
    assert isinstance(refusal, FrameError) and body == b"{}"
