"""Finds secrets in text and masks them, leaving every line at its own number."""

from toolgist.text.secrets.known import (
    edge_secrets,
    environment_secrets,
    file_secrets,
    is_secrets_file,
)
from toolgist.text.secrets.masker import AFTER, Masker

__all__ = [
    "AFTER",
    "Masker",
    "edge_secrets",
    "environment_secrets",
    "file_secrets",
    "is_secrets_file",
]
