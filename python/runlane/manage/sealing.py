"""A record as the body of its row, in which no secret can be read."""

import json

from runlane.manage.masking import MASK, mask_url
from runlane.manage.records import Record, ServerRecord
from runlane.manage.vault import Vault

SECRET_FIELDS = {"url", "headers", "grant", "signing_in"}


def write_body(record: Record, vault: Vault) -> str:
    if not isinstance(record, ServerRecord) or record.sealed:
        return record.model_dump_json()
    masks = {
        "url": mask_url(record.url),
        "headers": dict.fromkeys(record.headers, MASK),
        "grant": None,
        "signing_in": None,
    }
    if not (record.headers or record.grant or record.signing_in or masks["url"] != record.url):
        return record.model_dump_json()
    sealed = vault.seal(record.model_dump_json(include=SECRET_FIELDS))
    return record.model_copy(update={**masks, "sealed": sealed}).model_dump_json()


def read_body(kind: type[Record], body: str, vault: Vault) -> Record:
    """A record that was sealed with another key stays sealed, so that a replica with that key loses nothing."""
    record = kind.model_validate_json(body)
    if isinstance(record, ServerRecord) and record.sealed and (secrets := vault.unseal(record.sealed)):
        return kind.model_validate({**record.model_dump(), **json.loads(secrets), "sealed": None})
    return record
