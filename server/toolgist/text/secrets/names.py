"""What a variable's name says of its value."""

import functools
import itertools
import re
from typing import Literal

from toolgist.text.secrets.rule import is_path, is_placeholder, is_random, word_set

__all__ = ["NAME_PATTERN", "TYPES", "Secrecy", "is_secret_setting", "secrecy", "words_of"]

Secrecy = Literal["password", "secret", "maybe"]
"""A password may be short and chosen by a person. `maybe` is secret only if it looks random."""

TYPES = word_set(
    "any anystr bool boolean buffer bytes classvar final float int number object secret secretbytes"
    " secretstr str string symbol text unknown"
)
"""What follows a secret's name where it is only declared."""

_DAEMONS_PASSWORDS = ("psk", "bindpw", "rootpw", "masterauth")
_PASSWORDS = ("password", "passwd", "passphrase", *_DAEMONS_PASSWORDS)
_JOINED_PASS = re.compile(r"(?:admin|auth|db|key|require|root|smtp|ssh|store)pass$")
_SECRETS = ("secret", "token", "apikey", "secretkey", "accesskey", "privatekey", "credential")
_SECRET_KEYS = word_set(
    "access account admin aes api app auth client deploy encryption hmac jwt license master"
    " preshared private secret service session signing subscription"
)
"""The words that make a `key` after them a secret one."""
_QUALIFIERS = word_set("b base dev hex live local new old prod production staging test value")
"""Words that leave a name's meaning as it is. `b` and `base` are also those of `b64`, `base64`."""
_PUBLIC_PARTS = word_set(
    "address algorithm arn dir endpoint file fingerprint format hash host id ids name path pattern"
    " prefix re regex sha uri url user username version"
)
"""What is said about a secret may look random too: `API_KEY_ID`."""
_DOUBTFUL = word_set("auth authorization cookie credentials keys pass pat salt")
_NOT_CREDENTIALS = word_set(
    "bos cache cls continuation cursor end eof eos gpg idempotency mask max next pad page"
    " pagination partition primary pub public publishable resume sep sort start stop sync unk"
)
"""Kinds of key and token that open nothing."""

# Narrow, since each match costs as much as some kilobytes without one: not Go's `--- PASS:`.
NAME_PATTERN = (
    r"[\w-]*(?:(?i:(?:pass(?:word|wd|phrase)|\w-?pass|pwd|_pw|secret|token|credentials?|_auth"
    rf"|{'|'.join(_DAEMONS_PASSWORDS)}"
    rf"|authorization|(?:{'|'.join(sorted(_SECRET_KEYS))})[ ._-]?key)"
    rf"(?:[_-]?(?:{'|'.join(sorted(_QUALIFIERS))}))?)"
    r"""\d*|(?:PASSW|SECRET|TOKEN|KEY|CREDENTIAL)[A-Z0-9_]*|AUTH|SALT|_PAT|_COOKIE|\bauth|\bpass)\b"""
)
"""For RE2: the names that are worth asking `secrecy` about."""


def words_of(name: str) -> list[str]:
    return [word.lower() for word in re.findall("[A-Z]+(?![a-z])|[A-Z]?[a-z]+", name)]


@functools.lru_cache(maxsize=1024)
def secrecy(name: str) -> Secrecy | None:
    """The last word says what the value is: `ACCESS_TOKEN_TTL` is no token."""
    words = words_of(name)
    while words and words[-1] in _QUALIFIERS:
        words.pop()
    if not words or (last := words[-1]) in _PUBLIC_PARTS:
        return None
    is_short = last == "pwd" or (last in ("pass", "pw") and len(words) > 1)
    if last.endswith(_PASSWORDS) or is_short or _JOINED_PASS.search(last):
        return "password"
    pairs = list(itertools.pairwise(words))
    if any(first in _NOT_CREDENTIALS and second in ("key", "token") for first, second in pairs):
        return None
    if last.endswith(_SECRETS) or (last == "key" and pairs and words[-2] in _SECRET_KEYS):
        return "secret"
    has_secret_word = any(word == "key" or word.endswith(_SECRETS + _PASSWORDS) for word in words)
    return "maybe" if has_secret_word or last in _DOUBTFUL else None


def is_secret_setting(name: str, value: str) -> bool:
    """Judges a value that is known to be a literal, as one in the environment is."""
    level = secrecy(name)
    if not level or is_placeholder(value) or is_path(value):
        return False
    if re.sub(r"[\W_]", "", name.lower()).endswith(re.sub(r"[\W_]", "", value.lower())):
        return False  # A constant that spells its own name: `ACCESS_TOKEN="access-token"`.
    if level == "maybe":
        return is_random(value, 10)
    return len(value) >= (3 if not value.isdigit() else 4 if level == "password" else 6)
