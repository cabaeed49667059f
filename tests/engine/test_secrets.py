"""The values in a file of credentials are masked however, and whenever, an output is read."""

import json

import pytest

from tests.support import Daemon, execute, format_output, wait_until
from toolgist_protocol import FormatResultParams

VALUE = "zq7madeupvalue9182"
MASK = "[toolgist: masked]"


@pytest.fixture(autouse=True)
def _credentials(root):
    (root / "app").mkdir()
    (root / "app" / ".env").write_text(f"FOO={VALUE}\n")


def test_a_command_is_masked_while_it_runs_and_after_its_daemon_dies(root, state):
    command = f"cut -d= -f2 .env; until [ -e go ]; do sleep .02; done # {VALUE}"
    with Daemon(root, state) as daemon:
        daemon.send("executeTool", tool="bash", arguments={"script": command, "workdir": "app"})
        progress = wait_until(lambda: [one for one in daemon.sent("toolProgress") if one["lines"]])
        result_id = progress[0]["id"]
        page = daemon.tool("read_output", id=result_id)["llmContent"]
        daemon.process.kill()
        daemon.process.wait()
    (root / "app" / "go").touch()
    assert (progress[0]["tail"], page) == (MASK, f"still running\n{MASK}\n")
    with Daemon(root, state) as daemon:
        result = daemon.request("getResult", id=result_id)
    assert result["status"] == "interrupted" and MASK in result["llmContent"]
    assert VALUE not in json.dumps([progress, {**result, "uiContent": None}])


def test_a_hosts_read_of_the_file_is_masked(engine):
    given = FormatResultParams(tool="read_file", arguments={"path": ".env"}, output=f"FOO={VALUE}")
    result = engine.format(given)
    assert result.llm_content == f"FOO={MASK}"
    assert execute(engine, "read_output", id=result.id).llm_content == f"FOO={MASK}"


def test_a_hosts_command_that_names_the_file_is_masked(engine):
    assert format_output(engine, VALUE, "cut -d= -f2 app/.env # ~\0/.env").llm_content == MASK


@pytest.mark.parametrize(
    "printed",
    [
        '{\n "db_password": {\n  "sensitive": true,\n  "value": "§"\n }\n}',
        '[{"Name": "/shop/db_password", "Type": "SecureString", "Value": "§"}]',
        '{"SecretString": "{\\"password\\":\\"§\\"}"}',
        "{\n  HOME: '/home',\n  DB_PASSWORD: '§'\n}",
        "db:\n  user: me\n  password: §\n",
        'region = "north"\ndb_password = "§"\n',
        "user.name=me\nsendemail.smtppass=§\n",
    ],
)
@pytest.mark.parametrize("tool", ["bash", "http_request", "mcp__cloud__get"])
def test_settings_that_are_printed_are_masked_as_a_file_of_them_is(engine, printed, tool):
    arguments = {"command": "cloud get"} if tool == "bash" else {}
    given = FormatResultParams(
        tool=tool, arguments=arguments, output=printed.replace("§", "sesame")
    )
    assert engine.format(given).llm_content == printed.replace("§", MASK)


@pytest.mark.parametrize(
    ("command", "printed"),
    [
        ("curl api", '{"password": "This field is required.", "api_key": "invalid"}'),
        ("curl api", '[{"token": "hello", "logprob": -1}]'),
        ("./check", "test_login: PASSED\ntest_password: FAILED\n"),
        ("pytest", "def test_a():\n>   assert login(password='wrong')\nE   assert False\n"),
        ("cat names.py", "user = given_user\npassword = given_word\n"),
    ],
)
def test_messages_outcomes_and_code_that_are_printed_stay(engine, command, printed):
    assert format_output(engine, printed, command).llm_content == printed
