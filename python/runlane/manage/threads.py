"""Where each chat stands with each remote agent."""

from dataclasses import asdict, dataclass

import sqlalchemy as sql

from runlane.manage.database import Database


@dataclass(frozen=True)
class Chat:
    session_id: str
    user_id: str
    agent_id: str


@dataclass(frozen=True)
class Thread:
    # The ids below mean nothing to an agent at another address.
    base_url: str
    context_id: str
    # A task that waits for the user's next message.
    task_id: str | None


class Threads:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._table = sql.Table(
            "runlane_threads",
            database.metadata,
            sql.Column("session_id", sql.String, primary_key=True),
            sql.Column("user_id", sql.String, primary_key=True),
            sql.Column("agent_id", sql.String, primary_key=True),
            sql.Column("base_url", sql.Text, nullable=False),
            sql.Column("context_id", sql.Text, nullable=False),
            sql.Column("task_id", sql.Text),
        )

    async def get(self, chat: Chat) -> Thread | None:
        def read() -> Thread | None:
            with self._database.engine.connect() as connection:
                row = connection.execute(self._table.select().filter_by(**asdict(chat))).first()
            return Thread(row.base_url, row.context_id, row.task_id) if row else None

        return await self._database.run(self._table, read)

    async def put(self, chat: Chat, thread: Thread) -> None:
        def write() -> None:
            if not self._database.write(self._table.update().filter_by(**asdict(chat)).values(**asdict(thread))):
                self._database.write(self._table.insert().values(**asdict(chat), **asdict(thread)))

        await self._database.run(self._table, write)
