"""The key that encrypts secrets in the records, and from which the management token comes."""

import base64
import contextlib
import hashlib
import hmac
import os
import secrets
import tempfile
from pathlib import Path

import sqlalchemy as sql
from cryptography.fernet import Fernet, InvalidToken

KEY_VARIABLE = "RUNLANE_SECRET_KEY"
SHORTEST_KEY = 16


class Vault:
    def __init__(self, key: str) -> None:
        # The key may be a phrase, so a guess at it is made slow.
        material = hashlib.scrypt(key.encode(), salt=b"runlane", n=2**14, r=8, p=1, dklen=64)
        self._fernet = Fernet(base64.urlsafe_b64encode(material[:32]))
        self.token = hmac.new(material[32:], b"manage", "sha256").hexdigest()[:48]

    def seal(self, text: str) -> str:
        return self._fernet.encrypt(text.encode()).decode()

    def unseal(self, sealed: str) -> str | None:
        """None if it was sealed with another key."""
        try:
            return self._fernet.decrypt(sealed).decode()
        except InvalidToken:
            return None


def open_vault(engine: sql.Engine) -> Vault:
    source, key = KEY_VARIABLE, os.environ.get(KEY_VARIABLE, "").strip()
    if not key:
        file = key_file(engine)
        try:
            source, key = str(file), read_or_make(file)
        except OSError as error:
            raise ValueError(f"The key file {file} cannot be used: {error.strerror}. Set {KEY_VARIABLE}.") from None
    if len(key) < SHORTEST_KEY:
        raise ValueError(f"The key in {source} must have at least {SHORTEST_KEY} characters.")
    return Vault(key)


def key_file(engine: sql.Engine) -> Path:
    """Beside a SQLite file, so that it lasts as long as that does, and reaches the same replicas."""
    if engine.dialect.name == "sqlite" and engine.url.database not in {None, "", ":memory:"}:
        return Path(str(engine.url.database)).with_name("runlane.key")
    return Path.home() / ".runlane" / "runlane.key"


def read_or_make(file: Path) -> str:
    if not file.exists():
        file.parent.mkdir(parents=True, exist_ok=True)
        # Only its owner can read this. Linking shows it whole or not at all to a replica that starts at once.
        with tempfile.NamedTemporaryFile("w", dir=file.parent) as new, contextlib.suppress(FileExistsError):
            print(secrets.token_urlsafe(32), file=new, flush=True)
            os.fsync(new.fileno())
            os.link(new.name, file)
    return file.read_text(encoding="utf-8-sig").strip()
