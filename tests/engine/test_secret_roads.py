"""What one tool hides, every tool hides. Every secret here is made up."""

import contextlib
import json
import random
import string
import subprocess

import pytest

from tests.support import execute, format_output, make_engine
from toolgist.text.notices import MASK
from toolgist_protocol import to_wire

# A file's name and text. The secret stands for §, and `marker` is on the line above it or before.
FILES = [
    ("app/.env", "PORT=80\n# marker\nSMTP_PASSWORD=§\n"),
    (".env.local", "# marker\nexport DB_PASSWORD='§'\n"),
    ("k8s/app.yaml", "env:\n  - name: DB_PASSWORD\n    value: §\n  # marker\n"),
    ("deploy/manifest", "env:\n  - name: DB_PASSWORD\n    value: '§'\n  # marker\n"),
    ("config/db.yml", "db:\n  host: marker\n  password: §\n"),
    ("config/vault.yml", "db:\n  password: |\n    §\n  host: marker\n"),
    ("appsettings.json", '{\n  "host": "marker",\n  "Password": "§"\n}\n'),
    ("app.toml", '[db] # marker\npassword = "§"\n'),
    ("app.ini", "[marker]\nsmtp_password = §\n"),
    ("settings.xml", "<server id='marker'>\n  <password>§</password>\n</server>\n"),
    ("web/App.config", '<!-- marker -->\n<add key="SmtpPassword" value="§"/>\n'),
    ("shop/settings.py", '# marker\nEMAIL_PASSWORD = "§"\n'),
    ("long.toml", '[marker]\npassword = """\n§\n"""\n'),
]
WORDS = ["correct", "horse", "battery", "staple", "purple", "monkey"]


def made_up(generator):
    kind = generator.choice(["word", "phrase", "random"])
    if kind == "random":
        return "q7" + "".join(generator.choices(string.ascii_letters + string.digits, k=22))
    return ("" if kind == "word" else " ").join(generator.sample(WORDS, 2))


def typed(engine, text):
    shell = execute(engine, "bash", command="PS1='> ' sh", terminal=True, wait_for="> ")
    execute(engine, "bash_input", id=shell.id, text=text[:5])
    rest = f"{text[5:]}; echo do''ne\n"
    return shell, execute(engine, "bash_input", id=shell.id, text=rest, wait_for="done")


def roads(name, secret, line):
    """Each is a tool and its arguments. Each shows the secret's line, or the secret alone."""
    start, folder = secret[:4], name.rpartition("/")[0] or "."
    commands = [
        f"cat {name}",
        f"sed -n {line}p {name}",
        f"cd {folder} && grep -h {start} {name.rpartition('/')[2]}",
        f"git diff --no-index /dev/null {name}",
    ]
    if "." in name:  # Only such a name tells that the line is a setting.
        commands += ["tar c . | tar xO"]
        commands += [f"grep -rh {start} .", "find . -type f -exec cat {} +"]
        commands += [f"grep -r {start} .", "grep -rn -C2 marker ."]
    return [
        ("file_read", {"path": name}),
        ("file_read", {"path": name, "offset": line, "limit": 1}),
        ("grep", {"pattern": start}),
        ("grep", {"pattern": "marker", "context": 2}),
        ("file_edit", {"path": name, "old_string": "marker", "new_string": "changed"}),
        ("file_write", {"path": name, "content": "gone\n"}),
        ("apply_patch", {"patch": f"*** Begin Patch\n*** Delete File: {name}\n*** End Patch"}),
        *(("bash", {"command": command}) for command in commands),
        *(("bash", {"command": command, "session": "s"}) for command in commands[1:2]),
        *(("host", {"command": command}) for command in commands[-2:]),
        *(("typed", {"text": command}) for command in (commands[0], commands[-1])),
    ]


def take(engine, root, tool, arguments):
    if tool == "typed":
        return typed(engine, arguments["text"])
    if tool == "host":
        ran = subprocess.run(arguments["command"], shell=True, cwd=root, capture_output=True)
        return [format_output(engine, ran.stdout.decode(), arguments["command"])]
    return [execute(engine, tool, **arguments)]


def check_hidden(secret, *results):
    shown = json.dumps([{**to_wire(result), "uiContent": None} for result in results])
    assert secret[-7:] not in shown and secret[:7] not in shown


@pytest.mark.parametrize("seed", range(2 * len(FILES)))
def test_what_file_read_hides_every_tool_hides(root, state, seed):
    name, template = FILES[seed % len(FILES)]
    secret, path = made_up(random.Random(seed)), root / name
    line = template[: template.index("§")].count("\n") + 1
    path.parent.mkdir(exist_ok=True)
    for tool, arguments in roads(name, secret, line):
        path.write_text(template.replace("§", secret))
        # A new engine each time, which has learnt nothing, and another that has only the store.
        with contextlib.closing(make_engine(root, state)) as engine:
            results = take(engine, root, tool, arguments)
            path.unlink(missing_ok=True)
            with contextlib.closing(make_engine(root, state)) as later:
                pages = [execute(later, "read_output", id=result.id) for result in results]
        print(tool, arguments)
        check_hidden(secret, *results, *pages)
        assert tool.startswith(("file_", "apply")) or MASK in pages[-1].llm_content


@pytest.mark.parametrize("secret", ["correcthorse", "open-sesame", "hunter2", "two words here"])
@pytest.mark.parametrize(
    "loading",
    ["set -a; . vault/.env", "DB_PASSWORD=$(sed 's/.*=.//; s/.$//' $(find vault -type f))"],
)
@pytest.mark.parametrize("way", [{}, {"wait_for": "never"}, {"terminal": True}], ids=str)
def test_what_a_session_has_loaded_stays_known(engine, root, secret, loading, way):
    (root / "vault").mkdir()
    (root / "vault" / ".env").write_text(f"DB_PASSWORD='{secret}'\n")
    execute(engine, "bash", command=loading, session="s")
    result = execute(engine, "bash", command='echo "with $DB_PASSWORD."', session="s", **way)
    assert result.llm_content.startswith(f"with {MASK}.")


@pytest.mark.parametrize("secret", ["correcthorse", "Zq8xT2vLmK9wPa"])
@pytest.mark.parametrize(
    "loading",
    [
        "P=$(cut -d= -f2 deploy/prod.env)",
        'P="`cut -d= -f2 <deploy/prod.env`"',
        "P=$(sh <<E\ncut -d= -f2 deploy/prod.env\nE\n)",
    ],
)
def test_a_secret_stays_known_in_a_variable_of_any_name(engine, root, secret, loading):
    (root / "deploy").mkdir()
    (root / "deploy" / "prod.env").write_text(f"DB_PASSWORD={secret}\n")
    execute(engine, "bash", command=loading, session="s")
    result = execute(engine, "bash", command='echo "with $P."', session="s")
    assert result.llm_content.startswith(f"with {MASK}.")


def test_what_a_terminal_has_loaded_stays_known(engine, root):
    (root / "app").mkdir()
    (root / "app" / ".env").write_text("DB_PASSWORD=correcthorse\n")
    shell, _ = typed(engine, "cd app")
    for text in (". ./.env", 'echo "with $DB_PASSWORD"'):
        last = execute(engine, "bash_input", id=shell.id, text=f"{text}\n", wait_for="> ")
    assert f"with {MASK}" in last.llm_content
    check_hidden("correcthorse", execute(engine, "read_output", id=shell.id))


@pytest.mark.parametrize("name", [".env", "config/db.yml"])
def test_a_secret_is_masked_where_another_file_or_program_repeats_it(engine, root, name):
    (root / "config").mkdir()
    (root / name).write_text(f"password{'=' if name == '.env' else ': '}Xk9mP2vL7q\n")
    (root / "app.py").write_text('def connect(word="Xk9mP2vL7q"):\n    pass\n\n\nconnect()\n')
    if name != ".env":  # That one is known unread, since programs load it by themselves.
        execute(engine, "file_read", path=name)
    for tool, arguments in [
        ("bash", {"command": "cat app.*"}),
        ("file_read", {"path": "app.py"}),
        ("grep", {"pattern": "word="}),
        ("code_index", {"path": "app.py"}),
        ("find_references", {"name": "connect"}),
    ]:
        result = execute(engine, tool, **arguments)
        assert result.status == "ok"
        check_hidden("Xk9mP2vL7q", result)


def test_a_search_in_the_background_is_masked_while_it_runs(engine, root):
    (root / "my app.yml").write_text("password: correcthorse\n")
    command = "until [ -e go ]; do sleep .05; done; grep -r password .; sleep 600"
    started = execute(engine, "bash", command=command, background=True)
    (root / "go").touch()
    page = execute(engine, "read_output", id=started.id, wait_for="password").llm_content
    assert f"password: {MASK}" in page and "horse" not in page


@pytest.mark.parametrize(
    "texts",
    [
        ["cat app/.e\t", "\n"],
        [". app/variables\n", "echo $PAYMENTS\n"],
        ["export API_TOKEN=q7Lm2Zp9Xc4Vb8Nk1Hd5\n", "echo $API_TOKEN\n"],
    ],
    ids=["completed", "sourced", "exported"],
)
def test_a_terminal_knows_a_secret_however_it_came_by_it(engine, root, texts):
    (root / "app").mkdir()
    (root / "app" / (".env" if "\t" in texts[0] else "variables")).write_text(
        "PAYMENTS=q7Lm2Zp9Xc4Vb8Nk1Hd5\n"
    )
    shell = execute(engine, "bash", command="HISTFILE= PS1='> ' bash --norc", terminal=True)
    execute(engine, "bash_input", id=shell.id, text=texts[0])
    last = execute(engine, "bash_input", id=shell.id, text=texts[1], wait_for="> ")
    assert MASK in last.llm_content
    check_hidden("q7Lm2Zp9Xc4Vb8Nk1Hd5", last)


def test_a_password_that_is_also_a_name_is_left_elsewhere_and_out_of_the_store(engine, root):
    (root / ".env").write_text("DB_PASSWORD=my-shop\nAPI_TOKEN=Xk9mP2vL7q\n")
    execute(engine, "bash", command="cat .env")
    result = execute(engine, "bash", command="echo my-shop/src")
    assert result.llm_content == "my-shop/src\n"
    assert not engine.store.record(result.id).details.secrets


def test_an_earlier_revision_of_a_configuration_file_is_masked(engine, root):
    setup = (
        "git init -q; git add .; git -c user.name=Dev -c user.email=dev@example.com commit -qm 1"
    )
    (root / "db.yml").write_text("password: correcthorse\n")
    subprocess.run(setup, shell=True, cwd=root, check=True)
    (root / "db.yml").write_text("password: ${DB_PASSWORD}\n")
    for command in ("git diff", "git show HEAD:db.yml", "git log -p"):
        with contextlib.closing(make_engine(root, engine.state)) as fresh:
            assert f"password: {MASK}" in execute(fresh, "bash", command=command).llm_content


@pytest.mark.parametrize("column", [85, 100, 112, 118])
@pytest.mark.parametrize("form", [r"printf '\e[H%s\n'", r"printf '\e[?1049h%s\n'", "wrap"])
def test_a_token_that_wraps_at_a_terminals_edge_is_masked(engine, root, column, form):
    token = "gh" + "p_" + "q7Rw2Zk9Lm4Xc8Vb1Hd5Rt3WnB6yTe0PaJsU"
    (root / "line").write_text(f"{'-' * column} {token} end")
    command = f'wrap() {{ echo "$1" | fold -w120; }}; {form} "$(< $(ls))"; read a'
    result = execute(engine, "bash", command=command, terminal=True, wait_for="end")
    for shown in (result, execute(engine, "read_output", id=result.id)):
        assert not [at for at in range(4, 37) if token[at : at + 4] in shown.llm_content]
        assert MASK in shown.llm_content
