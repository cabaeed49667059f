import os
import subprocess

from tests.agent_results import agent_result, numbered
from tests.support import TOOLGIST, Daemon, wait_until


def shown(client):
    """The messages on each file. Updates keep their order, so a marker's shows that all came."""
    marker = client.result_of("", "mark", exit_code=0)["id"]
    wait_until(lambda: (marker, "ok") in ((one["id"], one["status"]) for one in entries(client)))
    published = client.sent("textDocument/publishDiagnostics")
    return {client.relative(params["uri"]): params["diagnostics"] for params in published}


def messages(client, name):
    return sorted(diagnostic["message"] for diagnostic in shown(client).get(name, []))


def test_a_finding_is_a_diagnostic_that_leads_back_to_the_output(client):
    client.write_source("one.c", "\n  return nothing;\n")
    result = client.result_of("cc one.c\none.c:2:10: error: undeclared\n", "cc one.c")
    (diagnostic,) = shown(client)["one.c"]
    start, end = diagnostic["range"].values()
    assert (start["line"], start["character"], end["character"]) == (1, 9, 16)
    assert (diagnostic["severity"], diagnostic["source"]) == (1, "toolgist")
    origin = diagnostic["relatedInformation"][0]["location"]
    assert (origin["uri"], origin["range"]["start"]["line"]) == (result["uri"], 1)


def test_each_command_clears_only_what_it_reported(client):
    client.write_source("two.c")
    client.result_of("two.c:1:1: error: from build\n", "build two")
    client.result_of("two.c:1:1: error: from lint\n", "lint two")
    assert messages(client, "two.c") == ["from build", "from lint"]
    client.result_of("", "build two", exit_code=0)
    assert messages(client, "two.c") == ["from lint"]
    client.result_of("another complaint\n", "lint two")
    assert messages(client, "two.c") == []


def test_a_run_that_was_stopped_clears_nothing(client):
    client.write_source("three.c")
    client.result_of("three.c:1:1: error: old\nthree.c:2:1: error: older\n", "build three")
    client.result_of("", "build three", exit_code=None, status="cancelled")
    output = "three.c:1:1: error: old\nthree.c:3:1: error: new\n"
    client.result_of(output, "build three", exit_code=None, status="timed_out")
    assert messages(client, "three.c") == ["new", "old", "older"]


def test_what_a_later_run_leaves_open_is_shown_as_from_an_earlier_one(client):
    client.write_source("five.c")
    client.result_of("five.c:1:1: error: old\n", "check five.c")
    client.result_of("0\n", "check five.c | wc -l", exit_code=0)
    assert messages(client, "five.c") == ["(from an earlier run): old"]


def test_two_commands_with_one_finding_show_it_once(client):
    client.write_source("four.c")
    for command in ("build four", "lint four"):
        client.result_of("four.c:1:1: error: same\n", command)
    assert messages(client, "four.c") == ["same"]
    client.result_of("", "lint four", exit_code=0)
    assert messages(client, "four.c") == ["same"]


def test_a_place_that_is_no_file_gets_no_diagnostic(client):
    client.result_of("absent.c:1:1: error: gone\n", "build absent")
    assert "absent.c" not in shown(client)


def outside(folder, state, *arguments):
    environment = {**os.environ, "TOOLGIST_STATE_DIR": str(state)}
    return subprocess.Popen(
        [*TOOLGIST, *arguments], cwd=folder, env=environment, stdout=subprocess.DEVNULL
    )


def entries(client):
    return [params["entry"] for params in client.sent("resultChanged")]


def rows(client, name):
    """Where the file's diagnostics are, as last published."""
    published = client.sent("textDocument/publishDiagnostics")
    own = [params["diagnostics"] for params in published if client.relative(params["uri"]) == name]
    return [found["range"]["start"]["line"] for found in own[-1]] if own else None


def test_another_process_is_followed_from_its_start_to_its_problems(start_client, root, state):
    secret = "ghp_" + "a1B2" * 9
    command = f"echo {secret}; until [ -e gate ]; do sleep .02; done"
    command += "; echo 'a.c:2:1: error: no'; exit 1"
    with start_client(root) as client:
        client.write_source("below/a.c", "one\ntwo\n")
        with outside(root / "below", state, "run", "--", command):
            try:
                running = wait_until(lambda: [one for one in entries(client) if one["tail"]])[0]
            finally:
                (root / "below" / "gate").touch()
        assert (running["status"], running["lines"], running["own"]) == ("running", 1, False)
        assert running["tail"] == "[toolgist: masked]" and running["durationMs"] > 0
        assert running["title"] == command.replace(secret, "[toolgist: masked]")

        wait_until(lambda: entries(client)[-1]["status"] == "failed")
        assert rows(client, "below/a.c") == [1]
        assert client.request("listResults")["results"] == entries(client)[-1:]
        assert {params["source"] for params in client.sent("resultChanged")} == {"run"}


def test_other_workspaces_stay_apart(start_client, root, state, tmp_path):
    (tmp_path / "root2").mkdir()
    with start_client(root) as client, start_client(tmp_path / "root2") as sibling:
        sibling.tool("bash", command="echo sibling")
        with start_client(tmp_path) as parent:
            parent.tool("bash", command="echo parent")
            here = parent.tool("bash", command="echo here", cwd="root")["id"]
        wait_until(lambda: entries(client) and entries(client)[-1]["status"] == "ok")
        assert {entry["id"] for entry in entries(client)} == {here}
        assert [entry["id"] for entry in client.request("listResults")["results"]] == [here]

        added = [{"uri": sibling.root.as_uri(), "name": "second"}]
        client.notify("workspace/didChangeWorkspaceFolders", event={"added": added, "removed": []})
        assert client.request("listResults")["results"][-1]["title"] == "echo sibling"
        sibling.tool("glob", pattern="*.md")
        wait_until(lambda: entries(client)[-1]["title"] == "glob *.md")
        client.tool("apply_patch", patch="*** Begin Patch\n*** Add File: a\n+a\n*** End Patch")
        wait_until(lambda: entries(client)[-1]["title"] == "apply_patch")


def test_changes_are_coalesced_and_the_last_one_arrives(client):
    result = client.tool("bash", command="for n in $(seq 200); do echo $n; sleep .002; done")

    def own():
        return [entry for entry in entries(client) if entry["id"] == result["id"]]

    wait_until(lambda: own() and own()[-1]["status"] == "ok")
    assert own()[-1]["lines"] == 200 and all(entry["own"] for entry in own())
    assert len(own()) <= 2 + result["metadata"]["durationMs"] / 200


def test_a_run_whose_process_is_killed_ends_as_interrupted(start_client, root):
    with start_client(root) as client, start_client(root) as other:
        other.tool("bash", command="sleep 600", background=True)
        wait_until(lambda: entries(client))
        other.process.kill()
        wait_until(lambda: entries(client)[-1]["status"] == "interrupted")


def test_following_makes_no_store_and_outlives_one(start_client, root, state):
    with start_client(root) as client:
        assert client.request("clearProblems") == {"cleared": 0} and not state.exists()
        for word in ("first", "second"):
            outside(root, state, "run", "--", "echo", word).wait()
            wanted = f"← bash: {word}"
            wait_until(lambda wanted=wanted: wanted in (one["inline"] for one in entries(client)))
            state.rename(state.with_name(word))


def test_results_and_problems_are_announced_without_a_store(root, tmp_path):
    (tmp_path / "file").touch()
    (root / "a.c").touch()
    with Daemon(root, tmp_path / "file" / "state", stderr=subprocess.DEVNULL) as client:
        client.tool("bash", command="echo 'a.c:1:1: error: no'; exit 1")
        assert wait_until(lambda: entries(client))[-1]["status"] == "failed"
        assert client.sent("textDocument/publishDiagnostics")


def test_problems_move_with_typing_and_with_the_file(client):
    text = "one\nint broken(void)\nthree\n"
    uri = client.write_source("moved.c", text)
    client.result_of("moved.c:2:5: error: no\n", "build moved")
    wait_until(lambda: rows(client, "moved.c") == [1])
    document = {"uri": uri, "languageId": "c", "version": 1, "text": text}
    client.notify("textDocument/didOpen", textDocument=document)
    steps = [
        ("a\nb\n" + text, [3]),
        ("one\nthree\n", []),
        ("one\n// note\n  int broken(int)\nthree\n", [2]),
    ]
    for version, (typed, expected) in enumerate(steps, 2):
        changed = {"uri": uri, "version": version}
        client.notify(
            "textDocument/didChange", textDocument=changed, contentChanges=[{"text": typed}]
        )
        wait_until(lambda expected=expected: rows(client, "moved.c") == expected)
    client.notify("textDocument/didClose", textDocument={"uri": uri})
    client.write_source("moved.c", "\n" * 4 + text)
    wait_until(lambda: rows(client, "moved.c") == [5])
    (client.root / "moved.c").unlink()
    wait_until(lambda: rows(client, "moved.c") == [])


def test_problems_come_back_after_a_restart_unless_changed_mended_or_cleared(start_client, root):
    with start_client(root) as client:
        for name in ("kept", "changed", "mended"):
            client.write_source(f"{name}.c", "one\n")
            client.result_of(f"{name}.c:1:1: error: no\n", f"cc {name}.c")
        client.result_of("", "cc -Wall mended.c", exit_code=0)
    client.write_source("changed.c", "other\n")
    client.write_source("kept.c", "new\none\n")
    with start_client(root) as client, start_client(root) as second_window:
        wait_until(lambda: rows(client, "kept.c") == [1] and rows(second_window, "kept.c"))
        assert (rows(client, "changed.c"), rows(client, "mended.c")) == (None, None)
        assert entries(client) == []
        assert client.request("clearProblems") == {"cleared": 1}
        assert rows(client, "kept.c") == []
        wait_until(lambda: rows(second_window, "kept.c") == [])
    with start_client(root) as client:
        assert messages(client, "kept.c") == []


def test_an_agents_own_result_is_not_shown_as_our_summary(engine, start_client, root):
    output = numbered(3000)
    whole, cut = (agent_result(engine, "seq", output, shown=n, budget=0) for n in (None, 2000))
    with start_client(root) as client:
        assert client.request("getResult", id=whole.id)["llmContent"] == output
        assert "claude's own cut" in client.request("getResult", id=cut.id)["llmContent"]
        assert client.ask("foldingRange", cut.uri) == []
