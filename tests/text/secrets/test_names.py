"""A secret's name gives its value away in any syntax, and gives nothing else away."""

import random
import string

import pytest

from toolgist.text.notices import MASK
from toolgist.text.secrets import Masker, environment_secrets, file_secrets

QUOTED = [
    "SECRET_KEY = '§'",
    'SECRET_KEY = (\n    "§"\n)',
    'SECRET_KEY = env("DJANGO", default="§")',
    'API_KEY: str = "§"',
    'api_key: str | None = Field(default="§")',
    'os.getenv("JWT_SECRET", "§")',
    'secret = """§"""',
    '#define WIFI_PASSWORD "§"',
    'static const char api_key[] = "§";',
    'const API_TOKEN: &\'static str = "§";',
    'env::var("JWT_SECRET").unwrap_or_else(|_| "§".into())',
    'var apiKey string = "§"',
    "const token = `§`",
    "process.env.SESSION_SECRET || '§'",
    "define('AUTH_KEY', '§');",
    'client.setApiKey("§");',
    'String clientSecretProd =\r\n    "§";',
    'Dim apiKey As String = "§"',
    'ENV.fetch("APP_SECRET") { "§" }',
    'api_key <- "§"',
    '(def api-key "§")',
    '<add key="ApiKey" value="§"/>',
    'variable "db_password" { default = "§" }',
    'storePassword "§"',
]
BARE = [
    "ENV DB_PASSWORD §",
    "API_TOKEN ?= §",
    "api.key=§",
    "API key: §",
    "{ user: name, pass: '§' }",
    "Server=db;Uid=sa;Pwd=§;",
    "DSN=x;UID=sa;PWD=§;Port=1",
    "run ${JWT_SECRET:-§} now",
    "aws configure set aws_secret_access_key §",
    "| API_KEY | § |",
    '<string name="api_key">§</string>',
    "<key>API_KEY</key><string>§</string>",
    "GITHUB_TOKEN_ALICE=§",
]
PASSWORDS = [
    '#define WIFI_PASSWORD "§"',
    "ENV DB_PASSWORD §",
    "Pwd=§;",
    'password: str = "§"',
    'getenv("DB_PASSWORD", "§")',
    "process.env.DB_PASS ?? '§'",
    "DB_PASSWORD_PROD=§",
]
HEX = "9fceb02d0ae598e95dc970b74767f19372d61af8"
ORDINARY = [
    'grep "^API_KEY=" .env | cut -d= -f2',
    "grep '^DB_PASSWORD=' .env | sed 's/x/y/'",
    'echo "API_KEY=" | cut -d= -f2; touch x',
    'if line.startswith("API_KEY="): return line.split("=")',
    'url = "?ACCESS_TOKEN=" + token + "&a=b"',
    'sh -c "grep \\"^API_KEY=\\" .env | wc -l"',
    "sed -i 's/^API_KEY=.*/x/' .env; grep -P 'TOKEN=\\w+' f; grep -E 'SECRET=[^ ]+' f",
    're.match(r"API_KEY=(.+)", line)',
    "TOKEN=$accessToken",
    "ACCESS_TOKEN_EXPIRE_MINUTES=1440\nTOKEN_ISSUER=shop\nPASSWORD_HASHER=argon2",
    "PASSWORD_RESET_DAYS=1000\nSECRET_BACKEND=vault\nCSRF_TOKEN_AGE: 31449600",
    'SEP_TOKEN="</s>"\nIMAGE_TOKEN="<|image|>"\nSPLIT_TOKEN="###"\nUNK_TOKEN="unk"\nID_TOKEN=50256',
    'ACCESS_TOKEN="access_token"',
    f'{{"token": null, "commit": "{HEX}"}}',
    f'connect(token=token, revision="{HEX}")',
    f'assert token.id == "{HEX}" and token["sha"] == "{HEX}"',
    f'msg="bad token" request_id="{HEX}"',
    f"Fix the token {HEX}",
    f'API_KEY=\nCOMMIT="{HEX}"',
    'secret "shop-config-7h9fk2m4bt" not found',
    'hash(password, "sha256"); password.encode("latin1"); ["PASSWORD", "OAUTH2"]',
    'TOKEN = re.compile(r"[a-z0-9]+(?:_v2|x86)*")',
    "FunctionPass *createX86LowerAMXTypePass(); RenderPass pass2d;",
    '<img alt="1Password" height="32"> type SemicolonToken = SemicolonToken$1;',
    'SIGN_UP_PASSWORD_REQUIRED_V2 = "FlowSignUpPasswordRequiredResultV2"',
    'vault.get_secret("shop-config-7h9fk2m4bt")',
    ":param Ed25519PrivateKey|Ed25519PublicKey key:",
    'TOKEN_TYPE = "urn:k8s:params:oauth:token-type:serviceaccount"',
    "grep ^API_KEY=|cut -d= -f2; USE_TOKEN=enabled",
    "PWD=/tmp/tmpAb3dE9xQ7rT2mK5w",
]


def made_up(alphabet, length):
    generator = random.Random(length)
    return ["".join(generator.choices(alphabet, k=length)) for _ in range(20)]


PLAIN = made_up(string.ascii_letters + string.digits, 24) + made_up("0123456789abcdef", 32)
SYMBOLS = made_up(string.ascii_lowercase + string.digits + "!@#$%^&*(-_=+)", 50)


def check(place, secrets):
    for secret in secrets:
        assert Masker().mask(place.replace("§", secret)) == place.replace("§", MASK)


@pytest.mark.parametrize("place", QUOTED)
def test_a_random_string_after_a_secrets_name_is_masked(place):
    check(place, PLAIN + SYMBOLS + [f"django-insecure-{key}" for key in SYMBOLS])


@pytest.mark.parametrize("place", BARE)
def test_a_random_word_after_a_secrets_name_is_masked(place):
    check(place, PLAIN)


@pytest.mark.parametrize("place", PASSWORDS)
def test_a_password_need_not_be_random(place):
    check(place, ["hunter2", "Summer2031!", "Xk9#mP2$vL7q"])


@pytest.mark.parametrize("text", ORDINARY)
def test_code_that_names_a_secret_is_left_alone(text):
    assert Masker().mask(text) == text


@pytest.mark.parametrize("word", ["postgres", "Development", "20240101"])
@pytest.mark.parametrize(
    ("path", "line"),
    [
        (None, "POSTGRES_PASSWORD=§"),
        (".env", "db_password='§'"),
        (".pypirc", "password = §"),
        (".netrc", "password §"),
        (".pgpass", "host:5432:db:me:§"),
    ],
)
def test_a_plain_word_is_masked_only_beside_its_name(path, line, word):
    given, elsewhere = line.replace("§", word), f"\nimage: {word}:16\n/var/lib/{word}/data"
    known = file_secrets(path, given) if path else environment_secrets(dict([given.split("=")]))
    assert Masker(known).mask(given + elsewhere) == line.replace("§", MASK) + elsewhere
