"""Runs a real coding agent, with a made-up key, against the scripted model of `model.py`."""

import contextlib
import json
import os
import signal
import subprocess
import sys
from pathlib import Path

from tests.agents.fetch import NODE, PACKAGES, program_of
from tests.agents.model import Model

KEY = "made-up-key"
PROMPT = "Run the command."
_PATIENCE_SECONDS = 300


def drive(scratch, agent, steps, *arguments, typed=""):
    """What the model was given for each step, and the names of the tools that it was offered.

    `typed` is the agent's standard input.
    """
    program = str(program_of(agent))
    task = {"agent": agent, "program": program, "steps": steps, "args": arguments, "typed": typed}
    repository = str(Path(__file__).parents[2])
    start = f"import sys; sys.path.append({repository!r}); import {__name__} as m; m.serve()"
    done = scratch.run(
        sys.executable,
        "-c",
        start,
        input=json.dumps(task),
        env=with_agent(scratch, agent),
        timeout=None,
    )
    assert done.returncode == 0, done.stderr
    seen = json.loads(done.stdout)
    assert len(seen["results"]) == len(steps), (seen["results"][-1:], seen["tools"], seen["log"])
    return seen["results"], seen["tools"]


def with_agent(scratch, agent):
    """The variables that let a run find the fetched agent."""
    return {
        "PATH": f"{NODE}:{program_of(agent).parent}:{scratch.environment['PATH']}",
        "NODE_COMPILE_CACHE": scratch.temporary / "node-cache",  # For a quicker second start.
    }


def serve():
    """The part that runs inside the namespace."""
    assert not Path("/proc/net/route").read_text().splitlines()[1:], "the network is reachable"
    task, log = json.load(sys.stdin), Path(os.environ["TMPDIR"], "agent.log")
    with Model(task["steps"]) as model, log.open("w") as output:
        arguments, environment = RECIPES[task["agent"]](model.url)
        process = subprocess.Popen(
            [task["program"], *arguments, *task["args"]],
            env=os.environ | environment,
            stdin=subprocess.PIPE if task["typed"] else subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            start_new_session=True,
        )
        with contextlib.suppress(subprocess.TimeoutExpired):
            process.communicate(task["typed"].encode() or None, _PATIENCE_SECONDS)
        with contextlib.suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
    end = log.read_text(errors="replace")[-3000:]
    json.dump({"results": model.results, "tools": model.tools, "log": end}, sys.stdout)


def claude(url):
    quiet = ["CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "DISABLE_AUTOUPDATER", "DISABLE_TELEMETRY"]
    environment = {"ANTHROPIC_BASE_URL": url, "ANTHROPIC_API_KEY": KEY}
    return ["-p", PROMPT], environment | dict.fromkeys(quiet, "1")


def codex(url):
    Path.home().joinpath(".codex").mkdir(exist_ok=True)
    provider = f'{{name="mock",base_url="{url}/v1",wire_api="responses",env_key="MOCK_KEY"}}'
    settings = [
        'model_provider="mock"',
        f"model_providers.mock={provider}",
        "check_for_update_on_startup=false",
        "analytics.enabled=false",
        "feedback.enabled=false",
        "features.plugins=false",
        # Else the scratch home, and so the store, would be writable in the sandbox.
        "sandbox_workspace_write.exclude_slash_tmp=true",
    ]
    flags = [word for setting in settings for word in ("-c", setting)]
    return ["exec", "--skip-git-repo-check", *flags, PROMPT], {"MOCK_KEY": KEY}


def gemini(url):
    settings = {
        "security": {"auth": {"selectedType": "gemini-api-key"}},
        "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
        "privacy": {"usageStatisticsEnabled": False},
        "telemetry": {"enabled": False},
    }
    (file := Path.cwd() / ".gemini/settings.json").parent.mkdir(exist_ok=True)
    file.write_text(json.dumps(settings))
    environment = {"GOOGLE_GEMINI_BASE_URL": url, "GEMINI_API_KEY": KEY}
    environment |= dict.fromkeys(["GEMINI_CLI_TRUST_WORKSPACE", "GEMINI_CLI_NO_RELAUNCH"], "true")
    return ["-m", "gemini-2.5-pro", "-p", PROMPT], environment


def opencode(url):
    provider = {
        "npm": "@ai-sdk/openai-compatible",
        "options": {"baseURL": f"{url}/v1", "apiKey": KEY},
        "models": {"mock": {"limit": {"context": 200000, "output": 8000}}},
    }
    config = {"provider": {"mock": provider}, "model": "mock/mock", "share": "disabled"}
    environment = {"OPENCODE_CONFIG_CONTENT": json.dumps(config), "npm_config_offline": "true"}
    for name in ["AUTOUPDATE", "MODELS_FETCH", "DEFAULT_PLUGINS", "LSP_DOWNLOAD"]:
        environment[f"OPENCODE_DISABLE_{name}"] = "1"
    return ["run", PROMPT], environment | {"SETTLE": "1"}


def opencode2(url):
    arguments, environment = opencode(url)
    return [*arguments, "--standalone"], environment | {"SETTLE": ""}


def kilo(url):
    arguments, environment = opencode(url)
    renamed = {name.replace("OPENCODE_", "KILO_"): value for name, value in environment.items()}
    return arguments, renamed | {"KILO_TELEMETRY_LEVEL": "off", "KILO_NO_DAEMON": "1"}


def copilot(url):
    return ["-p", PROMPT], {
        "COPILOT_PROVIDER_BASE_URL": f"{url}/v1",
        "COPILOT_PROVIDER_API_KEY": KEY,
        "COPILOT_MODEL": "gpt-4.1",
        "COPILOT_OFFLINE": "true",
        "COPILOT_AUTO_UPDATE": "false",
    }


def pi(url):
    provider = {"baseUrl": f"{url}/v1", "api": "openai-completions", "apiKey": KEY}
    (file := Path.home() / ".pi/agent/models.json").parent.mkdir(parents=True, exist_ok=True)
    file.write_text(json.dumps({"providers": {"mock": {**provider, "models": [{"id": "mock"}]}}}))
    environment = {"PI_OFFLINE": "1", "PI_SKIP_VERSION_CHECK": "1", "PI_TELEMETRY": "0"}
    return ["--provider", "mock", "--model", "mock", "-p", PROMPT], environment


RECIPES = {name: globals()[name] for name in PACKAGES}
