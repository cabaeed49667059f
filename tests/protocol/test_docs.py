"""docs/protocol.md names every method, type and field, and nothing else."""

import re
from pathlib import Path

import attrs

import toolgist_protocol
from toolgist_protocol.methods import CLIENT_REQUESTS, NOTIFICATIONS, REQUESTS
from toolgist_protocol.wire import wire_name

PAGE = (Path(__file__).parents[2] / "docs" / "protocol.md").read_text()


def test_the_page_lists_each_method_with_its_types():
    rows = re.findall(r"^\| `(\w+)` \| \[(\w+)\]\S* \| (?:\[(\w+)\]\S*|none) \|", PAGE, re.M)
    both_ways = (REQUESTS | CLIENT_REQUESTS).values()
    requests = [(m.name, m.params.__name__, m.result.__name__) for m in both_ways]
    notifications = [(m.name, m.params.__name__, "") for m in NOTIFICATIONS.values()]
    assert sorted(rows) == sorted(requests + notifications)


def test_the_page_has_a_table_of_each_types_fields():
    documented = {
        name: re.findall(r"^\| `(\w+\??)` \|", body, re.M)
        for name, body in re.findall(r"^### ([A-Z]\w+)\n(.*?)(?=^#|\Z)", PAGE, re.M | re.S)
    }
    declared = {
        name: [
            wire_name(field)
            + "?" * (name.endswith("Params") and field.default is not attrs.NOTHING)
            for field in attrs.fields(cls)
        ]
        for name in toolgist_protocol.__all__
        if isinstance(cls := getattr(toolgist_protocol, name), type) and attrs.has(cls)
    }
    assert documented == declared
