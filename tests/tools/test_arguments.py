import pytest
from attrs import frozen

from toolgist.core.errors import ToolError
from toolgist.tools.arguments import argument, input_schema, parse_arguments


@frozen(kw_only=True)
class Arguments:
    path: str = argument("A path", aliases=["file_path"])
    offset: int | None = argument("A line", default=None, minimum=1)
    ignore_case: bool = argument("A flag", default=False)


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        ({"file_path": "a", "offset": "20"}, {"offset": 20}),
        ({"filePath": "a", "offset": 20.0}, {"offset": 20}),
        ({"path": "a", "ignoreCase": "True"}, {"ignore_case": True}),
        ({"path": "a", "ignore_case": "false", "offset": None}, {}),
        ({"path": "a", "file_path": "a", "description": "why"}, {}),
        ('{"path": "a"}', {}),
    ],
)
def test_what_is_unambiguous_is_accepted(given, expected):
    assert parse_arguments("t", Arguments, given) == Arguments(path="a", **expected)


@pytest.mark.parametrize(
    ("given", "problem"),
    [
        ({}, "`path` is required"),
        ({"path": None}, "`path` is required"),
        ({"path": ["a"]}, "`path` must be a string"),
        ({"path": "\ud800"}, "`path` holds a lone surrogate"),
        ({"path": "a", "file_path": "b"}, "`path` is given twice"),
        ({"path": "a", "offset": 1.5}, "`offset` must be an integer"),
        ({"path": "a", "offset": True}, "`offset` must be an integer"),
        ({"path": "a", "offset": 10**400}, "`offset` must be an integer"),
        ({"path": "a", "offset": 0}, "`offset` must be at least 1"),
        ({"path": "a", "ignore_case": "maybe"}, "`ignore_case` must be a boolean"),
        ({"path": "a", "append": True}, "unknown argument `append`"),
        ("a.txt", "must be a JSON object"),
    ],
)
def test_anything_else_fails_with_the_field_and_a_valid_call(given, problem):
    with pytest.raises(ToolError, match=problem) as raised:
        parse_arguments("t", Arguments, given)
    assert parse_arguments("t", Arguments, raised.value.message.partition("A valid call: ")[2])


def test_the_schema_comes_from_the_class():
    assert input_schema(Arguments) == {
        "type": "object",
        "properties": {
            "path": {"type": "string", "description": "A path"},
            "offset": {"type": "integer", "description": "A line", "minimum": 1},
            "ignore_case": {"type": "boolean", "description": "A flag"},
        },
        "required": ["path"],
    }
