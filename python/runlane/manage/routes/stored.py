"""The routes that tell and do for stored agents and teams what AgentOS's own do not."""

from agno.db.base import BaseDb
from fastapi import APIRouter, HTTPException

from runlane.manage.management import Management
from runlane.manage.outages import outage_of
from runlane.manage.routes.listing import Json
from runlane.manage.usage import Usage, users_of


def add_stored_routes(router: APIRouter, management: Management) -> None:
    """They read the database, so FastAPI is left to run them on a thread."""

    @router.get("/outages")
    def list_outages() -> Json:
        usage = Usage(management.agent_os)
        return {"outages": [outage for user in usage.users() if (outage := outage_of(management, usage, user))]}

    @router.get("/stored/{entity_id}")
    def list_users(entity_id: str) -> Json:
        users = Usage(management.agent_os).users()
        return {"users": users_of(users, lambda need: (need.kind, need.name) == ("member", entity_id))}

    @router.delete("/stored/{entity_id}", status_code=204)
    def delete_stored(entity_id: str) -> None:
        """AgentOS's own route refuses for as long as any earlier version of a team names the member."""
        db = management.agent_os.db
        if not (isinstance(db, BaseDb) and db.get_component(entity_id)):
            raise HTTPException(404, f"Nothing is stored with the id {entity_id}.")
        if users := list_users(entity_id)["users"]:
            raise HTTPException(409, f"It is used by {', '.join(user['name'] for user in users)}.")
        db.delete_component(entity_id, require_no_dependents=False)
