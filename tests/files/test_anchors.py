import pytest

from toolgist.files.anchors import anchor_at, checksums, locate


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("a b X! c d", "a changed X! c d"),
        ("a b X! c d", "new new a X! d"),
        ("a b X! c d", "a b changed c d"),
        ("a X b c X! d", "X new a X b c X! d"),
        ("a X b c X! d", "c X! d a X b"),
        ("a X b c X! d", "a X b c d"),
        ("X a b c d X! e", "a b c d X! e"),
        ("X X! X", "X X! X"),
    ],
)
def test_a_line_is_found_again_and_never_taken_for_its_twin(tmp_path, before, after):
    """The line is the one with the mark. The file's indentation and line ends change too."""

    def read(words, end):
        (tmp_path / "a").write_bytes(end.join(words.replace("!", "").split()).encode())
        row = words.split().index("X!") if "!" in words else None
        return checksums(tmp_path / "a"), row

    sums, row = read(after, "\r\n\t")
    assert locate(anchor_at(*read(before, "\n")), sums) == row
