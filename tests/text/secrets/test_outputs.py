"""Credentials as common programs print them. All are made up; each stands between « and »."""

import base64
import re

import pytest

from tests.support import execute
from toolgist.text.notices import MASK
from toolgist.text.secrets import Masker


def encoded(text):
    return base64.b64encode(text.encode()).decode()


HEX = "9fceb02d0ae598e95dc970b74767f19372d61af8"
RANDOM = "q7Rw2Zk9" * 4
UUID = "123e4567-e89b-12d3-a456-426614174000"
KEY = encoded(f"-----BEGIN RSA PRIVATE{' '}KEY-----\n{RANDOM * 4}\n")
CERTIFICATE = encoded(f"-----BEGIN CERTIFICATE-----\n{RANDOM * 4}\n")

OUTPUTS = {
    "curl -v": f"""\
* Added cookie sid="«{RANDOM}»" for domain shop.test, path /, expire 0
> Authorization: Basic «{encoded("me:letmein")}»
> Proxy-Authorization: Basic «{encoded("me:letmein")}»
> Cookie: theme=dark; sessionid=«abc123def»; x=«{HEX}»; lang=en-GB\r
> X-CSRF-Token: «{RANDOM}»
> X-Session-Id: «{RANDOM}»
< set-cookie: connect.sid=«s%3Aab-c_1.Zk9%2Bq7»; Path=/; Domain=a1.shop-front-2.test; HttpOnly
< Set-Cookie: JSESSIONID="«opensesame»"; Expires=Wed, 21 Oct 2026 07:28:00 GMT
< Set-Cookie: session=deleted; Max-Age=0
< ETag: "{HEX}"
* h2h3 [cookie: a=«{RANDOM}»]
""",
    "headers in code": f"""\
{{"Cookie": "a=1; auth=«{UUID}»", "Accept": "x=y"}}
{{'set-cookie': ['sid=«{RANDOM}»; Path=/', 'csrftoken=«{HEX}»; Secure']}}
{{\\"cookie\\":\\"sid=«{RANDOM}»\\"}}
HTTP_COOKIE=PHPSESSID=«abc123def»
""",
    "cookie jar": f"""\
#HttpOnly_shop.test\tFALSE\t/\tTRUE\t0\tsid\t«{RANDOM}»
.shop.test\tTRUE\t/\tFALSE\t1893456000\ttheme\tdark
""",
    "command lines": f"""\
+ curl -b 'sid=«{RANDOM}»; a=b' https://shop.test
+ curl --cookie session=«abc123def» https://shop.test
+ deploy --token «{RANDOM}» --api-key '«{HEX}»' --password «hunter2» --verbose
+ mysql -h db -u root -p«letmein» shop
+ docker login -u me -p «letmein» registry.test
+ sshpass -p '«let me in»' ssh -p 2222 host.test
+ redis-cli -h cache -a «letmein» ping
""",
    "env": f"""\
SSHPASS=«letmein»
REDISCLI_AUTH=«hunter2»
NEO4J_AUTH=«neo4j/hunter2»
SESSION_COOKIE=«{RANDOM}»
DSN=app:«letmein»@tcp(db:3306)/shop
XDG_SESSION_ID=c2
TERM_SESSION_ID={UUID}
SESSION_COOKIE_NAME=sessionid
USE_AUTH=oauth2
""",
    "git remote -v": f"""\
origin\thttps://«{HEX}»@git.test/a/b.git (fetch)
mirror\thttps://«{HEX}»:«x-oauth-basic»@git.test/a/b.git (push)
other\thttps://«{HEX}»:@git.test/a/b.git (push)
ci\thttps://oauth2:«{RANDOM}»@git.test/a/b.git (push)
mine\thttps://christopherjones1984@git.test/a/b.git (push)
""",
    "git credential": "host=git.test\nusername=me\npassword=«letmein»\n",
    "npmrc": f"""\
//registry.test/:_authToken=«{UUID}»
//registry.test/:_password=«{encoded("letmein")}»
//registry.test/:_password="«{encoded("opensesame")}»"
_auth = «{encoded("me:letmein")}»
always-auth=true
""",
    "netrc": """\
machine a.test login me password «letmein»
machine b.test
  login me
  password «open#sesame»
machine c.test password «"let me in"» login me
default login anonymous password «guest1»
""",
    "kubeconfig": f"""\
    certificate-authority-data: {CERTIFICATE}
    client-key-data: «{KEY}»
    token: «abcdef.0123456789abcdef»
    password: «letmein»
    username: admin
""",
    "kubernetes": f"""\
data:
  tls.key: «{KEY}»
  tls.crt: {CERTIFICATE}
  db-password: «{encoded("letmein")}»
  .dockerconfigjson: «{encoded('{"auths":{"registry.test":{"auth":"bWU6eA=="}}}')}»
env:
  - name: DB_PASSWORD
    value: «letmein»
  - name: API_TOKEN
    value: "«let me in»"
  - name: TOKEN_URL
    value: https://a.test/t
  - name: DB_PASSWORD
    valueFrom:
[{{"name": "API_KEY", "value": "«letmein»"}}]
""",
    "docker config": f"""\
"auth": "«{encoded("me:letmein")}»",
"identitytoken": "«{RANDOM}»"
"Env": ["DB_PASSWORD=«letmein»", "A=b"]
""",
    "compose": """\
      POSTGRES_PASSWORD: «letmein»
      MYSQL_ROOT_PASSWORD: "«let me in»"  # for now
      JWT_SECRET: '«open-sesame»'
      DB_PASSWORD: «123456»
      - RABBITMQ_DEFAULT_PASS=«guest»
      POSTGRES_PASSWORD_FILE: /run/secrets/db
      ADMIN_PASSWORD: ${ADMIN_PASSWORD:?}
    command: redis-server --requirepass «hunter2»
""",
    "database.yml": "  username: shop\n  password: «letmein»\n  pool: 5\n",
    "signed URLs": f"""\
https://files.test/a?X-Amz-Expires=60&X-Amz-Signature=«{HEX}»&x-id=Get
https://files.test/a?sv=2022-11-02&sig=«{RANDOM}%2Bq%3D»
""",
    "SQL": "CREATE USER a WITH PASSWORD '«letmein»'; create user b identified by '«hunter2»';",
}
ORDINARY = [
    'headers = {"Cookie": f"session={session_id}; a={b}"}',
    "res.setHeader('Set-Cookie', 'session=' + value + '; Path=/')",
    "Set-Cookie: <name>=<value>; Cookie: session=$SESSION; Cookie: name=value",
    "cookie = session=other_value",
    "cookie: session=request.session_id,",
    "SECRET_KEY: str\nDB_PASSWORD: SecretStr\nAPI_TOKEN: Final\nAUTH_TOKEN: string\n",
    "DB_PASSWORD: Optional[str]\nAPI_KEY: the key to use\nAPI_KEY: config.key\n",
    "{\n  A: 1,\n  DB_PASSWORD: dbPassword\n}",
    "  RESET_PASSWORD: 'auth/reset',\n  FORGOT_PASSWORD: 'forgot-password'\n",
    "username: string\npassword: string\n\nusername: str\npassword: SecretStr\n",
    "{\n  username: name,\n  password: given\n}",
    "enum { UNEXPECTED_TOKEN=0x10100, SECRET_INTERVAL=94, }",
    "username = name\npassword = given\n",
    "connect(\n    username=name,\n    password=given\n)",
    "the machine asks for a login and password before it starts",
    "use the login name password pair; set the default password for files",
    "  --password PASSWORD  the password\n  --token <token>\n  --password is needed",
    "mysql -u root -p shop; mysql --port=3306 -P3306; docker login --password-stdin; mkdir -p a",
    "docker login registry.test && docker run -p 80:80 a; mysql -p$PASSWORD",
    '"auth": "required", "auth": "basic", auth: "oauth2", password: "Password"',
    f'"session_id": "{UUID}", ssh://git@host.test, ?sig=short',
    "- name: API_KEY\n  value: ${{ secrets.API_KEY }}",
    "ALTER USER a PASSWORD '%s'; the password 'field' is identified by 'name'",
]


@pytest.mark.parametrize("output", OUTPUTS.values(), ids=OUTPUTS)
def test_each_credential_is_masked_and_nothing_else(output):
    assert Masker().mask(re.sub("[«»]", "", output)) == re.sub("«.*?»", MASK, output)


@pytest.mark.parametrize("name", ["netrc", "kubernetes", "database.yml"])
def test_a_page_that_starts_within_an_entry_is_masked(name):
    lines = re.sub("[«»]", "", OUTPUTS[name]).splitlines(keepends=True)
    pages = [Masker().mask(line, "".join(lines[:n]).encode()) for n, line in enumerate(lines)]
    assert "".join(pages) == re.sub("«.*?»", MASK, OUTPUTS[name])


@pytest.mark.parametrize("name", ["netrc", "kubernetes", "kubeconfig", "git credential"])
@pytest.mark.parametrize("prefix", ["+", "-", "12:", "    12\t", "a/b-c.yml:12:", "a.yml-12-"])
def test_lines_are_masked_behind_a_prefix(name, prefix):
    output = "".join(prefix + line for line in OUTPUTS[name].splitlines(keepends=True))
    assert Masker().mask(re.sub("[«»]", "", output)) == re.sub("«.*?»", MASK, output)


@pytest.mark.parametrize("name", ["netrc", "kubernetes", "kubeconfig", "database.yml"])
def test_one_line_of_a_file_is_masked_by_the_lines_round_it(engine, root, name):
    (root / "f").write_text(re.sub("[«»]", "", OUTPUTS[name]))
    for number, line in enumerate(re.sub("«.*?»", MASK, OUTPUTS[name]).splitlines(), 1):
        page = execute(engine, "file_read", path="f", offset=number, limit=1)
        assert page.llm_content.partition("\n")[0] == line


@pytest.mark.parametrize("text", ORDINARY, ids=range(len(ORDINARY)))
def test_code_and_prose_about_credentials_are_left_alone(text):
    assert Masker().mask(text) == text
