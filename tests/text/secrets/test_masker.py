"""Every secret here is made up, and put together from parts so that no scanner trips on it."""

import base64
import hashlib
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from toolgist.text.notices import MASK
from toolgist.text.secrets import Masker, environment_secrets, file_secrets

RANDOM = "q7Rw2Zk9" * 4
BODY = [base64.b64encode(hashlib.sha384(b"%d" % n).digest()).decode() for n in range(5)] + ["Qk9="]
BEGIN, END = (f"-----{edge} RSA PRIVATE" + " KEY-----" for edge in ("BEGIN", "END"))
KEY = [BEGIN, *BODY, END]

# In each, the secret goes where the braces are.
SECRETS = [
    ("token {}.", "gh" + "p_" + RANDOM + "abcd"),
    ("x\\n{}", "github" + "_pat_" + RANDOM),
    ("{}", "gl" + "pat-" + RANDOM[:20]),
    ("id {}", "AK" + "IA" + "Q7RW2ZK9" * 2),
    ("?k={}&", "AI" + "za" + RANDOM + "abc"),
    ("'{}'", "sk" + "-" + RANDOM),
    ("'{}'", "sk" + "-ant-api03-" + RANDOM),
    ("{}", "sk" + "_live_" + RANDOM),
    ("{}", "xo" + "xb-1234-5678-" + RANDOM),
    ("{}", "np" + "m_" + RANDOM + "abcd"),
    ("jwt: {}", f"ey{'J' + RANDOM}.ey{'J' + RANDOM}.{RANDOM}"),
    ("https://hooks.slack" + ".com/services/T1/B2/{}", RANDOM),
    ("postgres://app:{}@db.test:5432/shop", "p@ss:w0rd"),
    ("redis://:{}@cache.test", "letmein"),
    ("> Authorization: Bearer {}", "made-up-value"),
    ('"authorization": "Basic {}",', "dXNlcjpwYXNz"),
    ("Authorization: {}", RANDOM),
    ("use Bearer {} here", RANDOM),
    ("X-Api-Key: {}", RANDOM),
    ("DB_PASSWORD={}", "letmein"),
    ("DB_PASSWORD={}", "a$b(c;d&e'f#"),
    ("DB_PASSWORD={}", "my.dotted.words"),
    ("SECRET_KEY={}", "k2x(9!q=w@"),
    ("PGPASSWORD={} psql", "123456"),
    ("export API_KEY='{}'", "two words"),
    ('declare -x SECRET_KEY_BASE="{}"', "abc"),
    ("config/.env:3:STRIPE_KEY={}", RANDOM),
    ("+GITHUB_TOKEN={}", "plain"),
    ("AWS_SECRET_ACCESS_KEY={}", "/" + RANDOM + "/x"),
    ('["A=1","APP_SECRET={}","B=2"]', "plain"),
    ('"A=1\\nAPP_SECRET={}\\nB=2"', "plain"),
    ("aws_secret_access_key = {}", RANDOM),
    ("aws_secret_access_key = {}", "kQmzrBWtpDAXE/R4NHPLO/cTzWdeMADEUPVALUES"),
    ("//registry.test/:_authToken={}", RANDOM),
    ("      POSTGRES_PASSWORD: {}", "hunter2"),
    ("Server=db;Password={};Port=1", "hunter2"),
    ("mysql --password={} shop", "hunter2"),
    ('"password": "{}"', "hunter2"),
    ('\\"client_secret\\":\\"{}\\"', RANDOM),
    ('apiKey = "{}";', "123e4567-e89b-12d3-a456-426614174000"),
    ("GET /v1?access_token={}&page=2", RANDOM),
    ("+ curl -sS -u deploy:{} https://a.test/x", "let:me-in"),
    ("curl https://a.test:8443/x --user 'deploy:{}'", "hunter2"),
    ("  <password>{}</password>", "huntér2"),
    ("<sonar.token>{}</sonar.token>", RANDOM),
    ("é語 TOKEN={} 😀", "é" * 400),
]
ORDINARY = [
    "connect(token=token, max_tokens=512)",
    "    password=password,",
    "    SECRET_KEY=SECRET_KEY,",
    "Config(API_KEY=settings.api_key)",
    'API_KEY = os.environ["API_KEY"]',
    'API_KEY=os.getenv("API_KEY")',
    "const token = parseBase64UrlToken;",
    "password: Uint8Array",
    "password: string;",
    "private_key: x25519.X25519PrivateKey",
    'FLOW_PASSWORD_REQUIRED_V2 = "FlowPasswordRequiredResultV2"',
    "readonly DEPTH_PASS: 0x0B96;",
    'a.TOKEN_USAGES=["sign","verify"];',
    "if TOKEN==other:",
    'RESET_PASSWORD = "reset_password"',
    'token: "keyword.operator.x86.asm"',
    "API_KEY=${API_KEY}",
    'TOKEN="$(cat token)"',
    "TOKEN=$1",
    "API_KEY=<your key>",
    "API_KEY=",
    "GITHUB_TOKEN: ${{ secrets.GITHUB_TOKEN }}",
    "MAX_TOKENS=4096 TOKEN_URL=https://a.test/t PASSWORD_FILE=/run/secrets/db",
    "USE_TOKEN=true SORT_KEY=name PWD=/home/a PASS=120 FAIL=0",
    "commit 9fceb02d0ae598e95dc970b74767f19372d61af8",
    'cache_key = "9fceb02d0ae598e95dc970b74767f19372d61af8"',
    '"key": "123e4567-e89b-12d3-a456-426614174000"',
    f'"nextPageToken": "{RANDOM}"',
    f'"integrity": "sha512-{BODY[0]}=="',
    "task-force-abcdefghijklmnopqrstuvwxyz sk-learn-is-a-library-for-machine-learning",
    "https://host.test:8080/a@b ssh://git@host.test:22/x http://[::1]:80@",
    'f"postgres://{user}:{password}@{host}" "http://user:pass@host"',
    'headers = {"Authorization": f"Bearer {token}"}',
    "Authorization: Bearer YOUR_TOKEN",
    "the bearer authentication scheme",
    'curl -u "$USER:$TOKEN" x; curl -u user:password x; curl x | docker run -u 1000:1000 y',
    "<password>${env.PASSWORD}</password><password>Password</password>",
    f"<key>{RANDOM}</key><token>identifier</token>",
    f'if line == "{BEGIN}":\n    return parse_everything_that_follows\n',
    f'PREFIX = "{BEGIN}"\nSUFFIX = "{END}"\n',
    "\n".join(["-----BEGIN CERTIFICATE-----", *BODY, "-----END CERTIFICATE-----"]),
]


@pytest.mark.parametrize(("place", "secret"), SECRETS, ids=[place for place, _ in SECRETS])
def test_a_secret_is_masked_and_nothing_round_it(place, secret):
    text = place.format(secret)
    assert Masker().mask(f"before\n{text}\nafter") == f"before\n{place.format(MASK)}\nafter"


@pytest.mark.parametrize("text", ORDINARY, ids=range(len(ORDINARY)))
def test_ordinary_text_is_left_alone(text):
    assert Masker().mask(text) == text


@pytest.mark.parametrize(
    "form", ["{}", "+{}", "-{}", "    {}", "keys/id_rsa:7:{}", '  "{}\\n" +', "{}\r", "# {}"]
)
def test_each_line_of_a_private_key_is_masked(form):
    text = "\n".join(map(form.format, ["start", *KEY, "more"]))
    expected = "\n".join(map(form.format, ["start", BEGIN, *[MASK] * len(BODY), END, "more"]))
    assert Masker().mask(text) == expected


@pytest.mark.parametrize("last", ["Q=", "Qk9x0=", "Qk9xQk9x"])
def test_the_last_line_of_a_key_is_masked_however_it_was_wrapped(last):
    masked = Masker().mask("\n".join([BEGIN, BODY[0] + "Qk9x0a", last, END]))
    assert masked == "\n".join([BEGIN, MASK, MASK, END])


def test_a_key_with_headers_or_on_one_line_is_masked():
    headers = ["Proc-Type: 4,ENCRYPTED", "DEK-Info: AES-128-CBC," + "0F" * 16, ""]
    assert BODY[0] not in Masker().mask("\n".join([BEGIN, *headers, *BODY]))
    assert Masker().mask(json.dumps(["\n".join(KEY)])) == f'["{BEGIN}{MASK}{END}"]'


@pytest.mark.parametrize("first", range(1, len(KEY) - 1))
def test_any_part_of_a_key_is_masked(first):
    before = "\n".join(KEY[:first]).encode() + b"\n"
    assert Masker().mask(KEY[first] + "\n", before) == MASK + "\n"
    assert BODY[0] not in Masker().mask("\n".join(KEY[: first + 1]))
    assert BODY[-2] not in Masker().mask("\n".join(KEY[first:]))


def test_a_secret_that_began_before_the_text_is_masked():
    assert Masker().mask(RANDOM[8:] + " b", f"a\nAPI_KEY={RANDOM[:8]}".encode()) == f"{MASK} b"
    assert Masker().mask("plain", b"API_KEY=secret1\n") == "plain"


def test_known_values_are_masked_anywhere_line_by_line():
    masker = Masker(["made up"]).including(["first line\n}\nsecond line", "", "masked"])
    assert masker.mask("xmade upx\nsecond line\n}") == f"x{MASK}x\n{MASK}\n}}"


def test_only_secret_looking_variables_of_the_environment_count():
    environment = {
        "DEMO_API_KEY": "made-up-value",
        "npm_config_password": "another one",
        "SHORT_TOKEN": "abc",
        "PWD": "/home/somebody/project",
        "SSH_AUTH_SOCK": "/run/agent.1234",
        "GOOGLE_APPLICATION_CREDENTIALS": "/etc/account.json",
        "KEYBOARD_LAYOUT": "us-international",
        "TOKENIZERS_PARALLELISM": "disabled",
        "PASSWORD_STORE_DIR": "somewhere",
    }
    assert environment_secrets(environment) == ["made-up-value", "another one"]


@pytest.mark.parametrize(
    ("path", "text", "found"),
    [
        ("app/.env", "PORT=3000\r\nDB_PASS=two words # note\r\n", ["two words"]),
        (".env.local", f"export SIGNER='{RANDOM}'\nBUILD_ID={RANDOM}x\n", [RANDOM]),
        ("prod.env", 'password = "a\nb c d"\n# OLD_TOKEN=gone-1\n', ["a\nb c d", "gone-1"]),
        (".env.example", "DB_PASS=two words\n", []),
        ("environment.py", "DB_PASS=two words\n", []),
        (".netrc", "machine a.test login me password letmein2\n", ["letmein2"]),
        (".pgpass", "host:5432:db:me:letmein2\n", ["letmein2"]),
        ("any.txt", "\n".join(KEY), [*BODY[:-1], f"\n\0{BODY[-1]}"]),
    ],
)
def test_a_file_gives_the_values_that_are_secret_in_it(path, text, found):
    assert file_secrets(path, text) == found


PIECES = [secret for _, secret in SECRETS[:12]] + KEY + [MASK, "known value", "\ud800"]
PIECES += ["API_KEY=", "password", "://u:", "Bearer ", *"\n\n\"'@=: \\+x]"]


@settings(max_examples=1000)
@given(st.lists(st.sampled_from(PIECES), max_size=10).map("".join))
def test_masking_keeps_the_lines_and_is_idempotent(text):
    masker = Masker(["known value", "x]x"])
    masked = masker.mask(text)
    assert masked.count("\n") == text.count("\n")
    assert masker.mask(masked) == masked
    assert "known value" not in masked
