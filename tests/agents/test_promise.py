"""What takes the place of an agent's result, by the code that every adapter uses."""

import json
import re
import subprocess

import pytest
from attrs import evolve

from tests.agents import big_mcp, outputs
from tests.agents.scratch import CAUSE, NOISE
from tests.support import TOOLGIST
from toolgist.agents import NAMES
from toolgist.agents.agent import load_agent
from toolgist.agents.call import SHELL, HostCall
from toolgist.agents.hooks import mcp_call, unwrapped
from toolgist.agents.promise import DEFAULTS, ordinary_result, terms_for
from toolgist.agents.recording import CallRecorder

NUMBERS = "".join(f"{n}\n" for n in range(1, 20_001))
TOOL = "mcp__big__snapshot"


@pytest.fixture
def given(engine, root, monkeypatch):
    """Returns the summary, or `None` for a result that passes."""

    for variable in ("CLAUDE_CONFIG_DIR", "CODEX_HOME", "GEMINI_CLI_HOME"):
        monkeypatch.setenv(variable, str(root))
    monkeypatch.delenv("BASH_MAX_OUTPUT_LENGTH", raising=False)

    def run(name, command, output, code=0, conversation="", **settings):
        agent, engine.settings = load_agent(name), evolve(DEFAULTS, **settings)
        if command.startswith("mcp"):
            call = mcp_call(command, {}, output, conversation, workspace=str(root))
        else:
            arguments, data = {"command": command}, output.encode()
            call = HostCall(
                SHELL, arguments, data, conversation, workspace=str(root), exit_code=code
            )
        recorder = CallRecorder(engine, agent, call, is_trial=True)
        result = recorder.finish(terms_for(agent, call, engine.settings))
        run.details = engine.results.record(recorder.result.id).details
        run.alone = ordinary_result(agent, call)
        return result and result.llm_content

    return run


def numbered(chars):
    return "".join(f"{n}:{line}\n" for n, line in enumerate(outputs.source(chars).splitlines(), 1))


@pytest.mark.parametrize(
    ("command", "output"),
    [
        ("git diff", outputs.diff),
        ("cat a.py b.py || ls", outputs.source),
        ("cat a; echo ---; cat b; git status", outputs.source),
        ("gh api repos/a/b/pulls/1/comments", outputs.comments),
        ("jq . page.json", outputs.comments),
        ("man parser", outputs.prose),
        ("./unknown", lambda chars: NOISE[:chars]),
        ("grep -rn -A2 charge .", lambda chars: outputs.search(chars).replace(":1", "-1")),
        ('grep -n "" a.py', numbered),
        ("cat a.py | rg -n ^ | head -900", numbered),
        ("grep -vn '^#' a.py", numbered),
        ("ls -t server/*/*/*/*.py", outputs.listing),
        ("grep -rn charge . | sort -t: -k2 -n", outputs.search),
        ("pytest -v; git diff", lambda chars: outputs.failing_tests(chars) + outputs.diff(500)),
        ("./unknown; grep -rn charge .", lambda chars: "hello\n" + outputs.search(chars)),
        (TOOL, lambda chars: big_mcp.snapshot(chars / 1000)),
    ],
)
def test_what_the_agent_shows_whole_passes(given, command, output):
    text = output(20_000)
    assert given("claude", command, text) is None
    assert (given.details.passed, given.details.agent_chars) == (True, len(text))


def test_a_run_that_would_be_shown_whole_loses_only_its_noise(given):
    text = outputs.failing_tests(20_000)
    summary = given("codex", "pytest -v", text, 1)
    assert len(summary) < len(text) / 10
    assert all(line in summary for line in text[text.index("def test_total") :].splitlines()[:-1])


def test_a_run_with_little_noise_passes(given):
    text = outputs.failing_tests(2000).replace(
        "    def test", outputs.prose(15_000) + "    def test"
    )
    assert given("codex", "pytest -v", text, 1) is None


def test_a_search_and_a_listing_still_name_everything_past_the_budget(given):
    text = outputs.search(39_000)
    summary = given("codex", "grep -rn charge .", text)
    assert 8000 < len(summary) <= len(text) * 2 / 3
    assert all(f"charge({n})" in summary for n in range(text.count("\n")))
    text = outputs.listing(39_000)
    summary = given("codex", "find server -type f", text)
    assert set(re.findall(r"file_\d+", summary)) == set(re.findall(r"file_\d+", text))


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize(
    ("command", "output"),
    [("seq 20000", NUMBERS), ("cat a.py", outputs.source(99_000).replace("e", "é"))],
    ids=["numbers", "source"],
)
def test_a_summary_of_a_success_is_no_longer_than_the_agents_cut(given, name, command, output):
    assert len(given(name, command, output)) <= max(len(given.alone.text), 2000)


@pytest.mark.parametrize(
    ("command", "output"),
    [
        ("git diff", outputs.diff),
        ("cat a.py", outputs.source),
        ("man parser", outputs.prose),
        ("./explain", outputs.prose),
    ],
)
@pytest.mark.parametrize("name", ["codex", "gemini"])
def test_a_diff_a_view_or_prose_gets_all_the_room(given, name, command, output):
    assert 34_000 < len(given(name, command, output(45_000))) < 40_000


def test_a_failure_may_use_the_whole_budget_and_is_noted_as_a_rescue(given):
    assert 6000 < len(given("copilot", "./explain", outputs.prose(60_000), 2)) <= 8000
    assert CAUSE in given("claude", "make", NOISE, 2)
    assert (given.details.rescued, given.details.agent_chars) == (True, 10_040)
    assert CAUSE in given("claude", "make", NOISE[NOISE.index("src/db.c") :], 2)
    assert not given.details.rescued


def test_what_claudes_user_has_it_show_whole_passes(given, root):
    (root / ".claude").mkdir()
    (root / ".claude/settings.local.json").write_text('{"bashOutputMaxChars": 80000}')
    assert given("claude", "git diff", outputs.diff(60_000)) is None
    assert len(given("claude", "git diff", outputs.diff(90_000))) <= 2000


def test_a_users_limit_brings_summaries_above_it(given):
    assert len(given("claude", "git diff", outputs.diff(5000), limits={"bash": 3000})) <= 3000
    assert len(given("codex", "git diff", outputs.diff(45_000), limits={"bash": 3000})) <= 3000
    assert len(given("claude", TOOL, big_mcp.snapshot(5), limits={TOOL: 1000})) <= 1000
    assert given("gemini", "mcp_big_snapshot", big_mcp.snapshot(5), limits={TOOL: 1000})
    assert given("claude", TOOL, big_mcp.snapshot(5), limits={"bash": 1000}) is None


@pytest.mark.parametrize(
    ("command", "passes"),
    [
        ("terraform plan -no-color", True),
        ("cd infra && TF_LOG=1 /usr/bin/terraform  plan | tee plan.txt", True),
        ("terraform -chdir=infra plan", True),
        ('for a in b; do echo "$(timeout 9 terraform plan)"; done', True),
        ("bash -c 'if true; then terraform plan; fi'", True),
        ("mcp_big_snapshot", True),
        ("terraform apply plan", False),
        ("terraform planet", False),
        ("echo terraform plan", False),
        ("mcp_big_issues", False),
    ],
)
def test_a_listed_command_passes_wherever_it_stands(given, command, passes):
    summary = given("gemini", command, NOISE, pass_commands=("terraform plan", TOOL, ""))
    assert (summary is None) == passes


def test_a_run_is_compared_only_within_its_conversation(given):
    def is_compared(conversation):
        text = outputs.failing_tests(50_000)
        return "last run" in given("claude", "pytest -v", text, 1, conversation)

    assert [*map(is_compared, ["a", "b", "a", "", ""])] == [False, False, True, False, False]


@pytest.mark.parametrize(
    ("output", "text"),
    [
        (rb'{"content":"a\nb"}', b"a\nb"),
        (b'a\nb\n\n{"result":"a\\nb"}', b"a\nb"),
        (b'{"a": [1]}\n{"a":[1]}', b'{"a": [1]}'),
        (b'other\n{"result":"a"}', None),
        (b'{"a":1}\n{"a":2}', None),
        (b'{"a":"b","c":"d"}', None),
        (b"plain", None),
    ],
)
def test_only_a_copy_or_a_wrapping_of_a_tools_text_is_taken_away(output, text):
    assert unwrapped(output) == (text or output)


def cli(root, *words, input=b""):
    return subprocess.run([*TOOLGIST, *words], cwd=root, input=input, capture_output=True)


def test_format_prints_what_the_model_would_get(root):
    text = outputs.diff(20_000).encode() + b"\x1b[1m\xff\r\n no end"
    words = ["format", "--command", "git diff", "--agent"]
    assert cli(root, *words, "claude", input=text).stdout == text
    cut = cli(root, *words, "copilot", input=text * 2).stdout.decode()
    assert (len(cut) <= 2000, "toolgist-read_output(id=" in cut) == (True, True)
    result = json.loads(cli(root, *words, "codex", "--json", input=b"short\n").stdout)
    assert result["llmContent"] == "short\n"


def test_run_prints_what_the_model_would_get_and_keeps_the_exit_code(root):
    (root / "noise").write_text(NOISE)
    done = cli(root, "run", "--agent", "claude", "--", "head -c 9000 noise; exit 3")
    assert (done.returncode, done.stdout.decode()) == (3, NOISE[:9000])
    summary = cli(root, "run", "--agent", "claude", "--", "cat noise; exit 3").stdout.decode()
    assert cli(root, "show", re.search(r'id="(\w+)', summary)[1]).stdout.decode() == NOISE
    assert cli(root, "run", "--agent", "pi", "--", "true").stdout == b""
    stopped = cli(root, "run", "--agent", "pi", "--timeout", "0.5", "--", "sleep 60")
    assert (stopped.returncode, b"timed out" in stopped.stderr) == (124, True)
