"""Runlane's own tables in the AgentOS's database."""

import asyncio
import contextlib
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

import sqlalchemy as sql
from sqlalchemy.exc import DBAPIError, SQLAlchemyError
from sqlalchemy.schema import CreateSchema

T = TypeVar("T")


class StoreError(Exception):
    """The database could not be read or written."""


class Database:
    def __init__(self, db: object) -> None:
        engine = getattr(db, "db_engine", None)
        if not isinstance(engine, sql.Engine) or engine.dialect.name not in {"sqlite", "postgresql"}:
            raise ValueError("manage=True needs AgentOS(db=...) with a SqliteDb or a PostgresDb.")
        self.engine = engine
        self.metadata = sql.MetaData(schema=getattr(db, "db_schema", None))
        self._created: set[sql.Table] = set()
        # One thread keeps reads in order, and slow tools in the shared pool cannot hold it up.
        self._thread = ThreadPoolExecutor(1, "runlane-store")

    async def run(self, table: sql.Table, work: Callable[[], T]) -> T:
        """Makes the table if it is missing."""

        def create_and_work() -> T:
            try:
                self._create(table)
                return work()
            except SQLAlchemyError as error:
                # Its text quotes the statement's values.
                raise StoreError(f"The AgentOS's database failed ({type(error).__name__}).") from None

        return await asyncio.get_running_loop().run_in_executor(self._thread, create_and_work)

    def write(self, statement: sql.Executable) -> int:
        with self.engine.begin() as connection:
            return connection.execute(statement).rowcount

    def overwrite(self, statement: sql.Executable) -> None:
        """A write after which SQLite's files no longer hold what the row said before."""
        is_sqlite = self.engine.dialect.name == "sqlite"
        with self.engine.connect() as connection:
            if is_sqlite:
                connection.exec_driver_sql("PRAGMA secure_delete = ON")
            connection.execute(statement)
            connection.commit()
            if is_sqlite:
                connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)")

    def _create(self, table: sql.Table) -> None:
        if table in self._created:
            return
        # Another replica may win either race. If the table is still missing, the work that follows fails.
        with contextlib.suppress(DBAPIError):
            if table.schema and not sql.inspect(self.engine).has_schema(table.schema):
                self.write(CreateSchema(table.schema))
        with contextlib.suppress(DBAPIError):
            table.create(self.engine, checkfirst=True)
        if sql.inspect(self.engine).has_table(table.name, table.schema):
            self._created.add(table)
