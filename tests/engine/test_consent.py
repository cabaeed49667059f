import pytest

from tests.support import Daemon, make_engine, wait_until
from toolgist_protocol import ExecuteToolParams

ASK = {"permissions": {"execute": "ask", "write": "ask"}}
DRAWS = {"experimental": {"toolgist": {"approval": True}}}


@pytest.fixture
def question(root, state):
    engine = make_engine(root, state, **ASK)
    yield lambda tool, **arguments: engine.call(
        ExecuteToolParams(tool=tool, arguments=arguments)
    ).question()
    engine.close()


@pytest.mark.parametrize(
    ("before", "shown"),
    [
        ('echo "API_KEY=" | cut -d= -f2', r"echo \"API_KEY=\" | cut -d= -f2"),
        ("echo \x1b]0;", r"\u001b]0;"),
        ("echo 1%\r2%\r3%\r", r"1%\r2%\r3%\r"),
        (": \u202e\u200b\x9b\x7f\xa0", r"\u202e\u200b\u009b\u007f\u00a0"),
        (": " + "x" * 50_000, "x" * 50_000),
        (":" + " " * 3000, "[3000 spaces]"),
    ],
    ids=range(6),
)
def test_the_person_sees_all_that_will_run(question, before, shown):
    text = question("bash", command=f"{before}; touch x").text
    assert text.endswith('; touch x"?') and shown in text and text.isprintable()


def test_the_question_of_a_long_write_names_its_file(question):
    assert "notes.txt" in question("file_write", content="line\n" * 9000, path="notes.txt").text


def test_the_question_of_a_patch_names_every_file_and_carries_the_diff(question, root):
    (root / "old.txt").write_text("a\n")
    added = "*** Add File: first.txt\n" + "+line\n" * 9000
    patch = f"*** Begin Patch\n{added}*** Delete File: old.txt\n{added.replace('first', 'last')}"
    asked = question("apply_patch", patch=f"{patch}*** End Patch\n")
    assert asked.text.startswith("Allow apply_patch of first.txt, old.txt, last.txt: ")
    assert len(asked.text) < 2200 and "\n-a\n" in asked.diff


def test_the_question_of_a_move_or_an_empty_file_names_it(question, root):
    (root / "a.txt").write_text("a\n")
    (root / "empty.txt").touch()
    moved = "*** Update File: a.txt\n*** Move to: b.txt\n*** Delete File: empty.txt\n"
    asked = question("apply_patch", patch=f"*** Begin Patch\n{moved}*** End Patch\n")
    assert asked.text.startswith("Allow apply_patch of a.txt, b.txt, empty.txt: ")


def test_nothing_is_asked_of_a_read_or_of_a_call_that_cannot_run(question):
    assert question("file_read", path="a") is None and question("bash") is None


@pytest.mark.parametrize(
    ("answer", "status"),
    [({"approved": True}, "ok"), ({"approved": "no"}, "denied"), (None, "denied")],
)
def test_a_client_that_draws_approvals_gets_the_call(root, state, answer, status):
    with Daemon(root, state, settings=ASK, capabilities=DRAWS) as daemon:
        daemon.answers["approveTool"] = lambda _: answer
        call = {"tool": "execute_bash", "toolCallId": "c1", "arguments": {"command": "touch x"}}
        assert daemon.request("executeTool", **call)["status"] == status
        question = 'Allow bash: command="touch x"?'
        assert daemon.sent("approveTool") == [
            {**call, "tool": "bash", "question": question, "diff": None}
        ]
    assert (root / "x").exists() == (status == "ok")


def test_cancelling_a_call_withdraws_its_question(root, state):
    with Daemon(root, state, settings=ASK, capabilities=DRAWS) as daemon:
        take = daemon._take
        daemon._take = lambda one: daemon.received.append(one) if "method" in one else take(one)
        sent = daemon.send("executeTool", tool="bash", arguments={"command": "touch x"})
        asked = wait_until(lambda: [one for one in daemon.received if "id" in one])[0]
        daemon.notify("$/cancelRequest", id=sent)
        assert daemon.reply(sent)["status"] == "cancelled"
        wait_until(lambda: daemon.sent("$/cancelRequest") == [{"id": asked["id"]}])
