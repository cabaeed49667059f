"""Every way of finding secrets. A new one may need a word in `hints`."""

from toolgist.text.secrets import assignments, cookies, options, records, shapes
from toolgist.text.secrets.encoded import ENCODED_FILES
from toolgist.text.secrets.private_keys import PRIVATE_KEYS
from toolgist.text.secrets.rule import Rule
from toolgist.text.secrets.vendors import TOKEN_PATTERN

__all__ = ["RULES"]

RULES = (
    Rule(TOKEN_PATTERN),
    shapes.WEBHOOKS,
    shapes.URL_PASSWORDS,
    shapes.URL_TOKENS,
    shapes.DSN_PASSWORDS,
    shapes.SIGNATURES,
    shapes.CURL_USERS,
    shapes.AUTHORIZATION,
    assignments.ASSIGNMENTS,
    cookies.COOKIES,
    cookies.COOKIE_JARS,
    options.SHORT_OPTIONS,
    records.NETRC_PASSWORDS,
    records.NAMED_VALUES,
    records.SQL_PASSWORDS,
    ENCODED_FILES,
    PRIVATE_KEYS,
)
