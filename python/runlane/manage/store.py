"""The records' table in the AgentOS's database, and this process's copy of it."""

import asyncio
import contextlib
import logging
import uuid
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

import sqlalchemy as sql
from pydantic import ValidationError
from sqlalchemy.exc import DBAPIError, IntegrityError, SQLAlchemyError
from sqlalchemy.schema import CreateSchema

from runlane.manage.records import FORMAT, Record, RemoteRecord, ServerRecord, SwitchRecord

KINDS: dict[str, type[Record]] = {kind.kind: kind for kind in (ServerRecord, SwitchRecord, RemoteRecord)}
R = TypeVar("R", bound=Record)
C = TypeVar("C", ServerRecord, RemoteRecord)
T = TypeVar("T")
log = logging.getLogger("runlane")


class StoreError(Exception):
    """The database could not be read or written."""


class Store:
    def __init__(self, db: object) -> None:
        engine = getattr(db, "db_engine", None)
        if not isinstance(engine, sql.Engine) or engine.dialect.name not in {"sqlite", "postgresql"}:
            raise ValueError("manage=True needs AgentOS(db=...) with a SqliteDb or a PostgresDb.")
        self._engine = engine
        self._table = sql.Table(
            "runlane_records",
            sql.MetaData(schema=getattr(db, "db_schema", None)),
            sql.Column("kind", sql.String, primary_key=True),
            sql.Column("name", sql.String, primary_key=True),
            sql.Column("format", sql.Integer, nullable=False),
            sql.Column("revision", sql.String, nullable=False),
            sql.Column("body", sql.Text, nullable=False),
        )
        self._has_table = False
        # One thread keeps reads in order, and slow tools in the shared pool cannot hold it up.
        self._thread = ThreadPoolExecutor(1, "runlane-store")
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
                self._write(self._table.insert().values(kind=record.kind, name=name, **columns(record)))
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
                new, untouched = edit(old), self._table.c.revision == revision
                if new == old or self._write(self._table.update().where(untouched).values(**columns(new))):
                    return new

        return await self._then_load(update)

    async def note(self, name: str, contacted: C, found: dict[str, Any]) -> None:
        """Keeps what a contact found, unless the record has since been pointed elsewhere."""
        await self.change(
            type(contacted), name, lambda now: now.model_copy(update=found) if now.connects_like(contacted) else now
        )

    async def remove(self, kind: type[Record], name: str) -> None:
        row = (self._table.c.kind == kind.kind) & (self._table.c.name == name)
        await self._then_load(lambda: self._write(self._table.delete().where(row)))

    async def _then_load(self, work: Callable[[], T]) -> T:
        def run() -> T:
            try:
                self._create_table()
                result = work()
                self._load()
            except SQLAlchemyError as error:
                # Its text quotes the statement's values, which may be headers.
                raise StoreError(f"The AgentOS's database failed ({type(error).__name__}).") from None
            return result

        return await asyncio.get_running_loop().run_in_executor(self._thread, run)

    def _write(self, statement: sql.Executable) -> int:
        with self._engine.begin() as connection:
            return connection.execute(statement).rowcount

    def _create_table(self) -> None:
        if self._has_table:
            return
        # Another replica may win either race. If the table is still missing, the read that follows fails.
        with contextlib.suppress(DBAPIError):
            if self._table.schema and not sql.inspect(self._engine).has_schema(self._table.schema):
                self._write(CreateSchema(self._table.schema))
        with contextlib.suppress(DBAPIError):
            self._table.create(self._engine, checkfirst=True)
        self._has_table = sql.inspect(self._engine).has_table(self._table.name, self._table.schema)

    def _load(self) -> None:
        with self._engine.connect() as connection:
            if frozenset(connection.scalars(sql.select(self._table.c.revision))) == self.revisions:
                return
            rows = connection.execute(self._table.select().order_by(self._table.c.name)).all()
        self._rows = {
            (row.kind, row.name): (row.revision, record)
            for row in rows
            if (record := read(row.kind, row.name, row.format, row.body))
        }
        self.revisions = frozenset(row.revision for row in rows)


def columns(record: Record) -> dict[str, object]:
    return {"format": FORMAT, "revision": uuid.uuid4().hex, "body": record.model_dump_json()}


def read(kind: str, name: str, row_format: int, body: str) -> Record | None:
    if row_format == FORMAT and kind in KINDS:
        with contextlib.suppress(ValidationError):
            return KINDS[kind].model_validate_json(body)
    log.warning("Runlane cannot read the %s record %r, of format %d, and leaves it alone.", kind, name, row_format)
    return None
