"""One AgentOS replica. All that it shares with the others is in PostgreSQL and Redis."""

import os
import sys

import runlane
from agents import assistant, model
from agno.db.postgres import PostgresDb
from agno.job_queue import QueueConfig
from agno.os import AgentOS
from agno.registry import Registry

# AgentOS reads its key itself, and without one serves everybody. Without Runlane's, each machine would make its own.
NEEDED = ("OS_SECURITY_KEY", "RUNLANE_SECRET_KEY", "DATABASE_URL", "REDIS_URL")
if missing := [name for name in NEEDED if not os.environ.get(name)]:
    sys.exit(f"Set {' and '.join(missing)}.")

db = PostgresDb(id="shared", db_url=os.environ["DATABASE_URL"])
queue = QueueConfig(
    durable=True,
    redis=os.environ["REDIS_URL"],
    # How long the runs of a dead replica look alive. It must be the same on every replica.
    lock_grace_seconds=20,
    # Otherwise a run that waits for an answer holds up the session's next message, with no word of why.
    queue_per_session=False,
)
agent_os = AgentOS(
    id="scale-out",
    db=db,
    queue=queue,
    agents=[assistant],
    registry=Registry(models=[model], dbs=[db]),
    telemetry=False,
)
app = runlane.mount(agent_os, manage=True)
