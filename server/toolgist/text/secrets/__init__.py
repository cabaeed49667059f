"""Finds secrets in text and masks them, leaving every line at its own number."""

from toolgist.text.secrets.config_files import CONFIG_NAME
from toolgist.text.secrets.known import (
    NEEDS_ITS_FILE,
    broken_secrets,
    environment_secrets,
    file_secrets,
    is_secrets_file,
    is_settings_file,
    printed_secrets,
)
from toolgist.text.secrets.masker import AFTER, Masker

__all__ = [
    "AFTER",
    "CONFIG_NAME",
    "NEEDS_ITS_FILE",
    "Masker",
    "broken_secrets",
    "environment_secrets",
    "file_secrets",
    "is_secrets_file",
    "is_settings_file",
    "printed_secrets",
]
