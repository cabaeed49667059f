import pytest

from tests.support import TOOLGIST, Daemon
from toolgist.settings import Settings
from toolgist.settings.layers import apply_file, apply_layer

FILE = '# réglages\nmode = "brief"\n\n[limits]\nbash = 900\n'


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_the_file_is_read_as_people_save_it(tmp_path, encoding, line_end):
    (tmp_path / "config.toml").write_bytes(FILE.replace("\n", line_end).encode(encoding))
    problems = []
    settings = apply_file(Settings(), tmp_path / "config.toml", problems)
    assert (settings, problems) == (Settings(mode="brief", limits={"bash": 900}), [])


def test_a_file_that_cannot_be_read_allows_nothing_unasked(tmp_path):
    (tmp_path / "config.toml").write_text('[permissions]\nexecute = "deny')
    problems = []
    assert apply_file(Settings(), tmp_path / "config.toml", problems).permission("execute") == "ask"
    assert "config.toml" in problems[0]


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("hardCap", 199),
        ("hardCap", "3000"),
        ("limits", [1]),
        ("mode", "short"),
        ("extraRoots", "/srv"),
        ("extraRoots", ["relative"]),
        ("allowHosts", [1]),
        ("fallbackEncoding", "klingon"),
        ("fallbackEncoding", "utf-16"),
        ("fallbackEncoding", "hex"),
        ("fallbackEncoding", "idna"),
        ("fallbackEncoding", "unicode_escape"),
        ("fallbackEncoding", "utf-7"),
        ("searchUrl", "http://"),
        ("retentionDays", -1),
        ("maxStoreBytes", True),
        ("searchUrl", "example.com"),
        ("tokenizer", "words"),
        ("hard_cap", 3000),
    ],
)
def test_a_bad_setting_is_named_and_the_others_still_apply(name, value):
    problems = []
    settings = apply_layer(Settings(), {name: value, "profile": "roomy"}, problems)
    assert settings == Settings(profile="roomy")
    assert len(problems) == 1 and name in problems[0]


@pytest.mark.parametrize(("value", "answer"), [({"write": "dney"}, "deny"), ("deny", "ask")])
def test_a_bad_permission_fails_closed(value, answer):
    assert apply_layer(Settings(), {"permissions": value}, []).permission("write") == answer


def test_the_client_overrides_flags_which_override_the_file(root, state, tmp_path):
    (tmp_path / "toolgist").mkdir()
    (tmp_path / "toolgist" / "config.toml").write_text("hardCap = 500\n")
    (root / "config.toml").write_text("hardCap = 200\n")

    def budget(daemon):
        return daemon.request("formatResult", tool="t")["metadata"]["budget"]

    environment = {"XDG_CONFIG_HOME": str(tmp_path)}
    with Daemon(root, state, env=environment) as daemon:
        assert budget(daemon) == 500
    command = [*TOOLGIST, "serve", "--set", "hardCap=600"]
    with Daemon(root, state, env=environment, command=command, settings={"hardCap": 700}) as daemon:
        assert budget(daemon) == 700
        daemon.notify("workspace/didChangeConfiguration", settings={"toolgist": {"hardCap": None}})
        assert budget(daemon) == 600


def test_a_clients_limits_replace_its_earlier_ones_and_leave_the_users(root, state):
    def budgets(limits):
        daemon.notify("workspace/didChangeConfiguration", settings={"limits": limits})
        results = (daemon.request("formatResult", tool=tool) for tool in ("bash", "grep"))
        return [result["metadata"]["budget"] for result in results]

    with Daemon(root, state, command=[*TOOLGIST, "serve", "--set", "limits.bash=600"]) as daemon:
        assert budgets({"grep": 700}) == [600, 700]
        assert budgets({"bash": 800, "grep": None}) == [800, 2000]
        assert budgets({}) == [600, 2000]
        assert daemon.sent("window/showMessage") == []


def test_an_extra_root_that_is_not_there_draws_a_warning(root, state):
    with Daemon(root, state, settings={"extraRoots": [str(root / "ntoes")]}) as daemon:
        (warning,) = daemon.sent("window/showMessage")
    assert "extraRoots" in warning["message"] and "ntoes" in warning["message"]


@pytest.mark.parametrize(
    ("name", "tool"),
    [("Bash", "bash"), ("file-read", "read_file"), ("readFile", "file_read"), ("DEFAULT", "grep")],
)
def test_a_limit_applies_however_its_tool_is_spelled(tmp_path, name, tool):
    (path := tmp_path / "config.toml").write_text(f"[limits]\n{name} = 300")
    problems = []
    assert (apply_file(Settings(), path, problems).budget(tool), problems) == (300, [])


@pytest.mark.parametrize("name", ["shell", "hardCap"])
def test_a_limit_for_no_known_tool_draws_a_warning_and_holds_for_a_hosts(tmp_path, name):
    (path := tmp_path / "config.toml").write_text(f"[limits]\n{name} = 300\nmcp__db__query = 400")
    problems = []
    assert apply_file(Settings(), path, problems).budget(name) == 300
    assert [problem.split()[0] for problem in problems] == [f"limits.{name}"]


def test_a_line_that_cannot_be_parsed_is_quoted_with_its_odd_characters_spelled_out(tmp_path):
    (path := tmp_path / "config.toml").write_bytes('# mine\rmode =\xa0"brief"\r'.encode())
    apply_file(Settings(), path, problems := [])
    assert "line 2" in problems[0] and r'''mode =\xa0"brief"''' in problems[0]
