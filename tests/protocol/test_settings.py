import pytest
from lsprotocol import types

pytestmark = pytest.mark.asyncio(loop_scope="module")

LONG = "".join(f"row {number} of the table\n" for number in range(3000))
TOOLS = {
    "bash bash_command execute_bash": (2000, 8000, "command cwd timeout_seconds background"),
    "bash_input": (2000, 8000, "id text"),
    "bash_stop": (2000, 8000, "id"),
    "grep search_text grep_file": (
        2000,
        8000,
        "pattern path glob ignore_case literal context include_ignored",
    ),
    "glob search_files": (2000, 8000, "pattern path include_ignored"),
    "list_directory list_files": (1500, 6000, "path recursive include_ignored"),
    "file_read read_file": (3000, 24000, "path offset limit"),
    "file_write write_file": (2000, 8000, "path content force"),
    "file_edit edit_file": (2000, 8000, "path old_string new_string replace_all force"),
    "apply_patch": (2000, 8000, "patch force"),
    "code_index tree_sitter": (2500, 10000, "path query"),
    "find_references": (2000, 8000, "symbol path"),
    "http_request": (3000, 12000, "url method headers body"),
    "web_search": (2000, 8000, "query count"),
    "read_output": (3000, 24000, "id offset limit pattern column"),
}


async def budget_of(client, tool, **params):
    result = await client.request("formatResult", tool=tool, output=LONG[:30_000], **params)
    assert len(result["llmContent"]) <= result["metadata"]["budget"]
    return result["metadata"]["budget"]


@pytest.mark.parametrize("names", [*TOOLS, "any_other"])
async def test_each_tool_has_its_profiles_budget_under_every_name(client, names):
    for profile, budget in zip(("tight", "roomy"), TOOLS.get(names, (2000, 8000)), strict=False):
        with client.configured(profile=profile):
            for name in names.split():
                assert await budget_of(client, name, mode="plain") == budget


@pytest.mark.parametrize("names", TOOLS)
async def test_each_tool_answers_to_every_name(client, names):
    for name in names.split():
        result = await client.tool(name, nonsense=1)
        assert result["tool"] == name and "unknown argument `nonsense`" in result["error"]


async def test_list_tools_gives_each_configured_tools_arguments(client):
    tools = (await client.request("listTools"))["tools"]
    listed = {tool["name"]: set(tool["inputSchema"]["properties"]) for tool in tools}
    expected = {names.split()[0]: set(row[2].split()) for names, row in TOOLS.items()}
    del expected["web_search"]
    assert listed.keys() == expected.keys()
    assert all(listed[name] >= expected[name] for name in expected)
    acting = {tool["name"] for tool in tools if not tool["readOnly"]}
    assert acting == {
        "bash",
        "bash_input",
        "bash_stop",
        "file_write",
        "file_edit",
        "apply_patch",
        "http_request",
    }


async def test_the_budget_is_the_first_that_is_set_and_at_most_the_cap(client):
    with client.configured(limits={"execute_bash": 700, "default": 900}):
        assert await budget_of(client, "bash", maxChars=300) == 300
        assert await budget_of(client, "bash", maxChars=50_000) == 3000
        assert await budget_of(client, "bash_command") == 700
        assert await budget_of(client, "file_read") == 900


@pytest.mark.parametrize(
    ("settings", "named"),
    [
        ({"limits": {"bash": 5000}}, "hardCap"),
        ({"limits": {"bash": 199}}, "limits.bash"),
        ({"profile": "huge"}, "profile"),
        ({"maskSecrets": "no"}, "maskSecrets"),
    ],
)
async def test_a_bad_setting_is_named_in_a_message(client, settings, named):
    messages = client.notified[types.WINDOW_SHOW_MESSAGE]
    messages.clear()
    with client.configured(**settings):
        assert await budget_of(client, "grep") == 2000
    assert any(named in message.message for message in messages)


async def test_brief_gives_the_headline_and_the_id_unless_that_is_longer(client):
    with client.configured(mode="brief"):
        result = await client.request("formatResult", tool="bash", output=LONG[:1500])
        small = await client.request("formatResult", tool="bash", output="hi")
    headline, notice = result["llmContent"].split("\n")
    assert headline == result["message"]["content"] and result["id"] in notice
    assert small["llmContent"] == "hi"


async def test_plain_gives_the_start_up_to_a_newline(client):
    result = await client.request("formatResult", tool="bash", output=LONG, mode="plain")
    start, _, notice = result["llmContent"].rpartition("\n")
    assert LONG.startswith(start + "\n") and len(start) > 1700
    assert f"{len(LONG) - len(start) - 1} characters of bash output" in notice
    assert result["omitted"] == [[start.count("\n") + 2, 3000]]


async def test_a_denied_tool_is_not_listed_and_does_not_run(client):
    with client.configured(permissions={"execute": "deny"}):
        result = await client.tool("bash", command="touch denied")
        tools = (await client.request("listTools"))["tools"]
    assert (result["status"], result["success"]) == ("denied", False)
    assert "bash" not in [tool["name"] for tool in tools]
    assert not (client.root / "denied").exists()


@pytest.mark.parametrize(
    ("answer", "status"), [("Allow", "ok"), ("Deny", "denied"), (None, "denied")]
)
async def test_ask_runs_a_tool_only_on_allow(client, answer, status):
    client.answer = answer
    command = f": {'padding ' * 100}; touch asked-{answer}"
    with client.configured(permissions={"execute": "ask"}):
        assert (await client.tool("bash", command=command))["status"] == status
    assert command in client.notified[types.WINDOW_SHOW_MESSAGE_REQUEST][-1].message
    assert (client.root / f"asked-{answer}").exists() == (status == "ok")
