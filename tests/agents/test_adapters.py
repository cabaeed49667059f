"""The installed adapters, started as their agents start them, but without the agents."""

import ast
import json
import os
import shlex
import shutil
import signal
import subprocess

import pytest

from tests.agents.scratch import ADAPTER_FILES, CAUSE, NOISE, SOURCE
from tests.support import TOOLGIST, wait_until
from toolgist.agents.agent import load_agent

PREFIX = ADAPTER_FILES["claude"]


def start_claude(scratch, command, **env):
    """Its output goes to a file, which it reads when the command ends."""
    line = f"true && eval {shlex.quote(command)} < /dev/null && pwd -P >| {scratch.temporary}/cwd"
    output = scratch.temporary / f"{os.urandom(4).hex()}.output"
    with output.open("ab") as file:
        words = scratch.command(scratch.home / PREFIX, line, env=env)
        options = {"stdout": file, "stderr": file, "start_new_session": True}
        return subprocess.Popen(words, cwd=scratch.workspace, **options), output


def claude(scratch, command, **env):
    process, output = start_claude(scratch, command, **env)
    return process.wait(), output.read_bytes().decode(errors="surrogateescape")


def codex(scratch, command, parent="codex"):
    if not (program := scratch.temporary / parent).exists():
        program.symlink_to("/bin/sh")
    script = scratch.home / ADAPTER_FILES["codex"]
    # Codex waits for the shell, and not for the end of a pipe that a server may hold.
    line, output = 'bash -c "$0" >"$1" 2>&1; exit $?', scratch.temporary / "output"
    done = scratch.run(program, "-c", line, command, output, env={"BASH_ENV": script})
    return done.returncode, output.read_text()


def hook(scratch, name, event):
    done = scratch.run("sh", "-c", load_agent(name).hook_line(name), input=json.dumps(event))
    assert (done.returncode, done.stderr) == (0, "")
    return json.loads(done.stdout) if done.stdout else None


def finished(scratch, count=1):
    def ended():
        records = [record for record in scratch.records() if record.result]
        return len(records) == count and records

    return wait_until(ended)


@pytest.fixture(params=[claude, codex])
def shell(request, scratch):
    scratch.toolgist("install", request.param.__name__)
    scratch.set_timeout(request.param.__name__, 999)  # A wait that only this ends fails the test.
    return lambda command: request.param(scratch, command)


def test_a_wrapped_command_keeps_its_exit_code_and_gets_no_descriptor_of_ours(shell):
    assert shell("printf 'a\\tb  \\033[1mé'; exit 7") == (7, "a\tb  \x1b[1mé")
    assert shell("ls /proc/self/fd; env | grep -i 'toolgist_\\|BASH_ENV'") == (1, "0\n1\n2\n3\n")
    assert shell("exit 137") == (137, "")
    code, summary = shell("./noisy.sh 3")
    assert (code, CAUSE in summary, len(summary) < 2000) == (3, True, True)


def test_a_result_has_the_commands_own_duration_or_none(shell, scratch):
    shell("sleep 2")
    hook(scratch, "gemini", gemini_event(scratch))
    scratch.toolgist("stats")
    slept, hooked = sorted(finished(scratch, 2), key=lambda one: one.command != "sleep 2")
    assert (slept.duration_ms > 500, hooked.duration_ms) == (True, 0)


def test_a_signal_that_ends_claudes_shell_ends_the_prefix_too(scratch):
    scratch.toolgist("install", "claude")
    assert claude(scratch, "echo a; kill -9 $$") == (-9, "a\n")


def test_claudes_command_runs_in_the_shell_that_it_chose(scratch):
    scratch.toolgist("install", "claude")
    shell = scratch.write("zsh5", "#!/bin/sh\necho chosen")
    shell.chmod(0o755)
    assert claude(scratch, "true", SHELL=shell) == (0, "chosen\n")


def test_a_view_passes_unless_the_agent_would_cut_it(shell, scratch):
    assert shell("cd sub && cat ../source.py") == (0, SOURCE)
    scratch.write(scratch.workspace / "long.py", SOURCE * 5)
    assert "read_output(id=" in shell("cat long.py")[1]
    scratch.toolgist("stats")
    whole = next(one for one in finished(scratch, 2) if "source.py" in one.command)
    assert whole.result["llmContent"] == SOURCE


def test_while_paused_nothing_is_changed_or_stored(shell, scratch):
    scratch.toolgist("pause")
    assert (shell("echo short"), shell("./noisy.sh 3")) == ((0, "short\n"), (3, NOISE))
    assert hook(scratch, "gemini", gemini_event(scratch)) is None
    for subcommand in ("install", "doctor"):
        assert "toolgist resume" in scratch.run(*TOOLGIST, subcommand).stdout
    scratch.toolgist("resume")
    assert len(shell("./noisy.sh 4")[1]) < 2000
    scratch.toolgist("stats")
    assert [record.command for record in scratch.records()] == ["./noisy.sh 4"]


def test_after_uninstall_a_running_claude_keeps_its_commands_and_hooks(scratch):
    scratch.toolgist("install", "claude")
    assert "shell-prefix stays" in scratch.toolgist("uninstall", "claude")
    assert claude(scratch, "./noisy.sh 3") == (3, NOISE)
    assert scratch.run(scratch.home / PREFIX, "echo no >&2; exit 2").returncode == 2
    assert "Not installed" in scratch.toolgist("uninstall", "claude")
    scratch.toolgist("install", "claude")
    assert len(claude(scratch, "./noisy.sh 3")[1]) < 2000


@pytest.mark.parametrize("line", ["/usr/bin/env", "'/usr/bin/env' \"A=it's\" B=a\\ b 'C=$é;'"])
def test_a_server_starts_through_claudes_prefix_with_all_its_variables(scratch, line):
    scratch.toolgist("install", "claude")
    given = {"PATH": "/absent", "x-api-key": "1", "spring.profile": "2"}
    given["BASH_ENV"] = scratch.write("startup", "echo read >&2")
    done = scratch.run(scratch.home / PREFIX, line, env=given)
    assert {f"{name}={value}" for name, value in given.items()} <= {*done.stdout.splitlines()}
    assert done.stderr == ""


@pytest.mark.parametrize(
    "quoted", ["'echo '\"'\"'a b'\"'\"''", "\"echo 'a b'\"", "'echo '\\''a b'\\'"]
)
@pytest.mark.parametrize("stdin", ["", " < /dev/null"])
def test_claudes_command_is_recorded_as_the_model_wrote_it(scratch, quoted, stdin):
    scratch.toolgist("install", "claude")
    with (scratch.temporary / "output").open("w") as output:
        line = f"true && eval {quoted}{stdin} && pwd -P >| /dev/null"
        words = scratch.command(scratch.home / PREFIX, line)
        subprocess.run(words, cwd=scratch.workspace, stdout=output, check=True)
    assert finished(scratch)[0].command == "echo 'a b'"


def test_the_budget_is_in_characters_and_follows_the_users_settings(shell, scratch):
    command = "printf 'é%.0s' $(seq 8000)"
    assert shell(command) == (0, "é" * 8000)
    scratch.write(".config/toolgist/config.toml", "limits.bash = 500")
    summary = shell(command)[1]
    assert ("[toolgist" in summary, len(summary) <= 501) == (True, True)


def test_a_process_that_is_left_running_lives_on_and_is_not_waited_for(shell, scratch):
    server = "until [ -e go ]; do sleep 0.1; done; echo late; touch alive"
    assert shell(f"({server}) & echo started") == (0, "started\n")
    (scratch.workspace / "go").touch()
    wait_until((scratch.workspace / "alive").exists)


@pytest.mark.parametrize("fault", ["os.abort()", "time.sleep(60)", None])
@pytest.mark.parametrize("run", [claude, codex])
def test_a_broken_adapter_leaves_the_ordinary_result(scratch, run, fault):
    scratch.toolgist("install", run.__name__)
    scratch.set_timeout(run.__name__, 1)
    stand_in = scratch.replace_adapter(run.__name__, f"import os, time; {fault}")
    if not fault:
        stand_in.unlink()
    assert run(scratch, "./noisy.sh 3") == (3, NOISE)


def test_without_a_store_the_result_is_the_ordinary_one(scratch):
    scratch.toolgist("install", "claude")
    scratch.write(".local/state/toolgist", "a file")
    assert claude(scratch, "./noisy.sh 3") == (3, NOISE)


def test_a_sandbox_gets_ordinary_results_while_the_store_takes_nothing(scratch):
    scratch.toolgist("install", "codex")
    obstacle = scratch.write(scratch.state, "a file")
    codex(scratch, "echo first")
    scratch.run(*TOOLGIST, "stats")
    assert codex(scratch, "./noisy.sh 3") == (3, NOISE)
    obstacle.unlink()
    scratch.toolgist("stats")
    assert [record.command for record in scratch.records()] == ["echo first"]
    assert "read_output(id=" in codex(scratch, "./noisy.sh 3")[1]


def test_a_workspaces_modules_are_not_imported(scratch):
    scratch.toolgist("install", "claude")
    for module in ("shlex", "json", "attrs"):
        scratch.write(scratch.workspace / f"{module}.py", "raise SystemExit")
    assert len(claude(scratch, "./noisy.sh", PYTHONPATH=".")[1]) < 2000


def test_hooks_and_servers_pass_through_claudes_prefix(scratch):
    scratch.toolgist("install", "claude")
    done = scratch.run(scratch.home / PREFIX, "cat; exit 2", input=SOURCE * 5)
    assert (done.returncode, done.stdout) == (2, SOURCE * 5)


def test_only_the_shell_that_codex_started_is_wrapped(scratch):
    scratch.toolgist("install", "codex")
    assert codex(scratch, "./noisy.sh 3", "other") == (3, NOISE)


@pytest.mark.parametrize("is_stopped", [False, True])
def test_a_long_command_is_in_the_store_while_it_runs(scratch, is_stopped):
    scratch.toolgist("install", "claude")
    command = "echo early; until [ -e go ]; do sleep 0.1; done; ./noisy.sh 3"
    process, output = start_claude(scratch, command)
    (running,) = wait_until(scratch.records)
    stored = scratch.state / "outputs" / running.id
    wait_until(lambda: stored.exists() and stored.read_text() == "early\n")
    assert (running.status, output.read_text()) == ("running", "early\n")
    os.killpg(process.pid, signal.SIGKILL) if is_stopped else (scratch.workspace / "go").touch()
    process.wait()
    (ended,) = finished(scratch)
    assert (ended.id, ended.status) == (running.id, "cancelled" if is_stopped else "failed")
    assert is_stopped or (CAUSE in output.read_text() and running.id in output.read_text())


def test_without_the_server_a_notice_names_the_file_or_says_that_there_is_no_way(scratch):
    scratch.toolgist("install", "claude")
    (scratch.home / ".claude.json").unlink()
    file = claude(scratch, "./noisy.sh")[1].rpartition("all of it is in ")[2].rstrip("]\n")
    assert scratch.run("cat", file).stdout == NOISE
    assert "cannot be read back" in claude(scratch, "./noisy.sh", SANDBOX_RUNTIME="1")[1]


def test_the_outbox_leads_to_no_other_file(scratch):
    scratch.toolgist("install", "codex")
    codex(scratch, "echo mine")
    (good,) = scratch.temporary.glob("toolgist-outbox-*/*")
    header = ast.literal_eval(good.read_text().partition("\n")[0])
    private = scratch.write("private", repr(header) + "\nprivate")
    good.with_name("0-soft.result").symlink_to(private)
    good.with_name("0-hard.result").hardlink_to(private)
    good.with_name("0-path.result").write_text(
        repr({**header, "summary": ("../escape", 900, False)}) + "\na"
    )
    good.with_name("0-junk.result").write_text("[")
    good.with_name("0-folder.result").mkdir()
    os.mkfifo(good.with_name("0-pipe.result"))
    scratch.toolgist("stats")
    assert [record.result["llmContent"] for record in scratch.records()] == ["mine\n"]


def copilot_event(scratch, text):
    result = {"textResultForLlm": f"{text}\n<shellId: 1 completed with exit code 2>"}
    call = {"toolName": "bash", "toolArgs": {"command": "make"}, "toolResult": result}
    return {"cwd": str(scratch.workspace), "sessionId": "a", **call}


@pytest.mark.parametrize("kind", ["copilot's", "elsewhere", "link", "other preview"])
def test_a_path_in_the_output_is_read_only_if_copilot_saved_it(scratch, kind):
    name = "17-copilot-tool-output-5-ab-cd.txt"
    file = (scratch.home if kind == "elsewhere" else scratch.temporary) / name
    file.symlink_to(scratch.write("private", NOISE)) if kind == "link" else file.write_text(NOISE)
    preview = "other" if kind == "other preview" else NOISE[:500]
    text = f"Output too large to read at once (104.6 KB). Saved to: {file}\nPreview:\n{preview}"
    reply = hook(scratch, "copilot", copilot_event(scratch, text))
    assert (CAUSE in json.dumps(reply)) == (kind == "copilot's")
    assert (CAUSE in finished(scratch)[0].result["llmContent"]) == (kind == "copilot's")


@pytest.mark.parametrize("lines", [100, 2100])
def test_what_copilot_compacted_is_stored_whole_and_summarized_if_over_budget(scratch, lines):
    whole = "".join(NOISE.splitlines(True)[:lines])
    file = scratch.write(scratch.temporary / "original-output-17-ab.txt", whole)
    text = f"Shell output was automatically compacted. Original at {file}; use\n\n{whole[-300:]}"
    reply = hook(scratch, "copilot", copilot_event(scratch, text))
    assert CAUSE in json.dumps(reply) if lines > 100 else reply is None
    assert (scratch.state / "outputs" / finished(scratch)[0].id).read_text() == whole


def test_an_outputs_own_last_line_is_not_geminis_exit_code(scratch):
    text = (
        "<untrusted_context>\nOutput: a\nExit Code: 9\nProcess Group PGID: 5\n</untrusted_context>"
    )
    response = {"llmContent": text, "returnDisplay": "a\nExit Code: 9"}
    event = {"cwd": str(scratch.workspace), "tool_input": {"command": "a"}}
    assert hook(scratch, "gemini", {**event, "tool_response": response}) is None
    assert finished(scratch)[0].status == "ok"


def gemini_event(scratch):
    text = f"Output: {NOISE}Process Group PGID: 5"
    return {
        "cwd": str(scratch.workspace),
        "transcript_path": f"{scratch.temporary}/chats/a",
        "tool_input": {"command": "a"},
        "tool_response": {"llmContent": f"<untrusted_context>\n{text}\n</untrusted_context>"},
    }


def test_what_geminis_user_has_it_show_whole_passes(scratch):
    scratch.write(".gemini/settings.json", {"tools": {"truncateToolOutputThreshold": 200_000}})
    assert hook(scratch, "gemini", gemini_event(scratch)) is None
    assert finished(scratch)[0].details.agent_chars >= len(NOISE) - 1


@pytest.mark.parametrize("kind", ["claude's", "elsewhere", "link"])
def test_a_path_in_a_servers_result_is_read_only_if_claude_saved_it(scratch, kind):
    private, saved = (
        scratch.write("private.txt", NOISE),
        scratch.write("a/tool-results/b.txt", NOISE),
    )
    if kind == "link":
        (saved := saved.with_name("c.txt")).symlink_to(private)
    path = private if kind == "elsewhere" else saved
    text = f"Error: result (9) exceeds maximum allowed tokens. Output has been saved to {path}.\n"
    event = {"cwd": str(scratch.workspace), "transcript_path": f"{scratch.home}/a.jsonl"}
    event |= {"session_id": "a", "tool_name": "mcp__a__b", "tool_input": {}, "tool_response": text}
    assert (CAUSE in json.dumps(hook(scratch, "claude_hook", event))) == (kind == "claude's")


RULE = '[[rule]]\ntoolName = {}\ndecision = "{}"\npriority = {}\n'


@pytest.mark.parametrize(
    ("file", "content", "can_read"),
    [
        ("settings.json", {"tools": {"exclude": ["web_fetch"]}}, True),
        ("settings.json", {"tools": {"exclude": ["read_file"]}}, False),
        ("settings.json", {"tools": {"core": ["run_shell_command"]}}, False),
        ("policies/a.toml", RULE.format('["glob", "read_file"]', "ask_user", 1), False),
        ("policies/a.toml", RULE.format('"*"', "deny", 1), False),
        ("policies/a.toml", RULE.format('"read_file"', "deny", 1) + 'argsPattern = "env"', True),
        (
            "policies/a.toml",
            RULE.format('"*"', "deny", 1) + RULE.format('"read_file"', "allow", 2),
            True,
        ),
    ],
)
def test_gemini_gets_a_summary_only_if_it_may_read_one(scratch, file, content, can_read):
    scratch.write(scratch.workspace / ".gemini" / file, content)
    assert bool(hook(scratch, "gemini", gemini_event(scratch))) == can_read
    assert CAUSE in finished(scratch)[0].result["llmContent"]


def test_a_file_that_opencode_left_unfinished_is_not_summarized(scratch):
    file = scratch.write("saved", NOISE[: len(NOISE) // 2])
    metadata = {"exit": 1, "truncated": True, "outputPath": str(file), "output": NOISE[-30000:]}
    event = {"directory": str(scratch.workspace), "args": {"command": "a"}, "output": "cut"}
    event |= {"version": 1, "sessionID": "s", "metadata": metadata}
    assert hook(scratch, "opencode", event) is None
    file.write_text(NOISE)
    assert CAUSE in hook(scratch, "opencode", event)


def test_the_shells_copy_stands_in_for_what_opencode_lost_once_it_is_whole(scratch):
    end = NOISE[-60_000:]
    saved, copy = scratch.write("saved", end), scratch.write("copy/output", NOISE).parent
    metadata = {"exit": 1, "truncated": True, "outputPath": str(saved), "output": end}
    event = {"directory": str(scratch.workspace), "args": {"command": "a"}, "output": end[-9000:]}
    event |= {"version": 1, "sessionID": "s", "metadata": metadata, "copy": str(copy)}
    assert hook(scratch, "opencode", event) is None
    (copy / "whole").touch()
    assert CAUSE in hook(scratch, "opencode", event)
    assert (scratch.state / "outputs" / finished(scratch)[0].id).read_text() == NOISE


@pytest.mark.parametrize(("start", "is_wrapped"), [("setsid -w", True), ("", False)])
def test_without_proc_codexs_shell_is_known_as_the_leader_of_its_group(scratch, start, is_wrapped):
    scratch.toolgist("install", "codex")
    script = scratch.home / ADAPTER_FILES["codex"]
    script.write_text(script.read_text().replace("/proc/", "/absent/"))
    done = scratch.run(
        "sh", "-c", f"{start} bash -c './noisy.sh 3'; exit $?", env={"BASH_ENV": script}
    )
    assert (done.returncode, CAUSE in done.stdout, done.stdout != NOISE) == (3, True, is_wrapped)


@pytest.mark.skipif(not shutil.which("zsh"), reason="needs zsh")
def test_zsh_finds_the_users_own_folder_when_paused_and_after_uninstall(scratch):
    own = scratch.write("it's mine/.zshenv", "echo read").parent
    scratch.toolgist("install", "codex", env={"ZDOTDIR": own})
    (program := scratch.temporary / "codex").symlink_to("/bin/sh")
    line = "zsh -c 'echo $ZDOTDIR; exit 4'; exit $?"
    for change in (["doctor"], ["pause"], ["uninstall", "codex"]):
        scratch.toolgist(*change, env={"ZDOTDIR": own})
        done = scratch.run(
            program, "-c", line, env={"ZDOTDIR": scratch.home / ".codex/toolgist/zsh"}
        )
        assert (done.returncode, done.stdout, done.stderr) == (4, f"read\n{own}\n", "")


def test_a_lower_limit_in_codexs_settings_is_the_room_for_a_summary(scratch):
    scratch.write(".codex/config.toml", "tool_output_token_limit = 1_000 # Mine\n")
    scratch.toolgist("install", "codex")
    _, summary = codex(scratch, "cat source.py")
    assert ("read_output(id=" in summary, 3000 < len(summary) <= 4000) == (True, True)


@pytest.mark.parametrize("name", ["claude_hook", "gemini", "copilot", "opencode", "pi"])
def test_an_event_of_an_unknown_shape_changes_nothing(scratch, name):
    assert hook(scratch, name, {"new": "shape"}) is None
