"""Builders and strategies for canonical messages."""

import base64
import json

from hypothesis import strategies as st

from tests.context.replies import FORMATS, reply
from toolgist.context.providers import parse_reply, serialize_messages
from toolgist_protocol import Message, ParseReplyParams, SerializeMessagesParams
from toolgist_protocol.agents import tool_call_message

PNG = {
    "mimeType": "image/png",
    "data": base64.b64encode(b"\x89PNG and its pixels").decode(),
}


def say(kind, content):
    return Message(kind=kind, content=content)


def call(call_id, name="bash", **arguments):
    return tool_call_message(call_id, name, arguments)


def result(call_id, output, name="bash", *, headline="", **more):
    """A result that never passed through toolgist."""
    data = {"tool_call_id": call_id, "name": name, "output": output, "success": True, **more}
    return Message(kind="tool_result", content=headline, data_json=json.dumps(data))


def parse(provider, response):
    return parse_reply(ParseReplyParams(format=provider, reply=response))


def serialize(messages, provider="openai", **options):
    params = SerializeMessagesParams(messages=messages, format=provider, **options)
    return serialize_messages(params)


def answered(provider, name, text, calls, output):
    """A model's turn, and the result of each of its calls."""
    parsed = parse(provider, reply(provider, name, text, calls))
    return parsed.messages + [result(it.tool_call_id, output, it.tool) for it in parsed.calls]


def data_of(message):
    return json.loads(message.data_json)


def log(lines, word="step"):
    return "".join(f"{word} {number} went well\n" for number in range(lines))


_texts = st.sampled_from(["", " \n", "hi ", "a\ud800b", "nul\0", "é語😀"])
_ids = st.sampled_from(["a", "b", "", "a.b", "a_b", "x" * 70, "x" * 71, "\udc00"])
_names = st.sampled_from(["bash", "file_read", "file_edit", "", "my.tool", "n" * 80])
_arguments = st.sampled_from(
    [{}, {"path": "a"}, {"k\ud800": ["\udfff"]}, '{"a": NaN}', '{"a', "[]"]
)
_outputs = _texts | st.sampled_from(["x" * 120, log(20), log(100), log(300), "語" * 3100])

_images = st.sampled_from([[], [], [PNG], [PNG | {"mimeType": "image/tiff"}]])
_calls = st.lists(st.tuples(_names, _arguments), max_size=2)

_messages = (
    st.builds(say, st.sampled_from(["system", "user", "assistant"]), _texts)
    | st.builds(tool_call_message, _ids, _names, _arguments)
    | st.builds(
        result, _ids, _outputs, _names, headline=_texts, success=st.booleans(), attachments=_images
    )
)
_turns = st.builds(
    answered, st.sampled_from(FORMATS), st.sampled_from("pq"), _texts, _calls, _outputs
)

histories = st.lists(_messages.map(lambda message: [message]) | _turns, max_size=12).map(
    lambda groups: [message for group in groups for message in group]
)
"""Any messages in any order, among replies from any provider."""
