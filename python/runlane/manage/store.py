"""The records' table, and this process's copy of it."""

import contextlib
import logging
import uuid
from collections.abc import Callable
from typing import Any, TypeVar

import sqlalchemy as sql
from pydantic import ValidationError
from sqlalchemy.exc import IntegrityError

from runlane.manage.database import Database
from runlane.manage.records import Record, RemoteRecord, ServerRecord, SwitchRecord
from runlane.manage.sealing import read_body, write_body
from runlane.manage.vault import Vault

KINDS: dict[str, type[Record]] = {kind.kind: kind for kind in (ServerRecord, SwitchRecord, RemoteRecord)}
R = TypeVar("R", bound=Record)
C = TypeVar("C", ServerRecord, RemoteRecord)
T = TypeVar("T")
log = logging.getLogger("runlane")


class Store:
    def __init__(self, database: Database, vault: Vault) -> None:
        self._database = database
        self._vault = vault
        self._table = sql.Table(
            "runlane_records",
            database.metadata,
            sql.Column("kind", sql.String, primary_key=True),
            sql.Column("name", sql.String, primary_key=True),
            sql.Column("format", sql.Integer, nullable=False),
            sql.Column("revision", sql.String, nullable=False),
            sql.Column("body", sql.Text, nullable=False),
        )
        self._rows: dict[tuple[str, str], tuple[str, Record]] = {}
        self.revisions: frozenset[str] = frozenset()

    def all(self, kind: type[R]) -> dict[str, R]:
        """The records of a kind by name, as of the last read or write."""
        return {name: record for (_, name), (_, record) in self._rows.items() if isinstance(record, kind)}

    async def refresh(self) -> None:
        await self._then_load(lambda: None)

    async def add(self, name: str, record: Record) -> bool:
        """False if the name is taken."""

        def insert() -> bool:
            try:
                self._database.write(self._table.insert().values(kind=record.kind, name=name, **self._columns(record)))
            except IntegrityError:
                return False
            return True

        return await self._then_load(insert)

    async def change(self, kind: type[R], name: str, edit: Callable[[R], R]) -> R | None:
        """None if there is no such record. `edit` runs again if another replica writes first."""

        def update() -> R | None:
            while True:
                self._load()
                revision, old = self._rows.get((kind.kind, name), ("", None))
                if not isinstance(old, kind):
                    return None
                new = edit(old)
                if new == old or self._database.write(self._replacing(revision, new)):
                    return new

        return await self._then_load(update)

    async def note(self, name: str, contacted: C, found: dict[str, Any]) -> None:
        """Keeps what a contact found, unless the record has since been pointed elsewhere."""
        await self.change(
            type(contacted), name, lambda now: now.model_copy(update=found) if now.connects_like(contacted) else now
        )

    async def remove(self, kind: type[Record], name: str) -> None:
        row = (self._table.c.kind == kind.kind) & (self._table.c.name == name)
        await self._then_load(lambda: self._database.write(self._table.delete().where(row)))

    async def _then_load(self, work: Callable[[], T]) -> T:
        def work_and_load() -> T:
            result = work()
            self._load()
            return result

        return await self._database.run(self._table, work_and_load)

    def _load(self) -> None:
        with self._database.engine.connect() as connection:
            if frozenset(connection.scalars(sql.select(self._table.c.revision))) == self.revisions:
                return
            rows = connection.execute(self._table.select().order_by(self._table.c.name)).all()
        readable = [(row, record) for row in rows if (record := self._read(row))]
        # Format 1 held a server's secrets in the clear. Writing it again is all that its migration takes.
        if outdated := [(row, record) for row, record in readable if row.format < record.format]:
            for row, record in outdated:
                self._database.overwrite(self._replacing(row.revision, record))
            return self._load()
        self._rows = {(row.kind, row.name): (row.revision, record) for row, record in readable}
        self.revisions = frozenset(row.revision for row in rows)

    def _replacing(self, revision: str, record: Record) -> sql.Executable:
        return self._table.update().where(self._table.c.revision == revision).values(**self._columns(record))

    def _columns(self, record: Record) -> dict[str, object]:
        return {"format": record.format, "revision": uuid.uuid4().hex, "body": write_body(record, self._vault)}

    def _read(self, row: sql.Row[Any]) -> Record | None:
        if row.kind in KINDS and row.format <= KINDS[row.kind].format:
            with contextlib.suppress(ValidationError):
                return read_body(KINDS[row.kind], row.body, self._vault)
        log.warning("Runlane cannot read the %s %r, of format %d, and leaves it alone.", row.kind, row.name, row.format)
        return None
