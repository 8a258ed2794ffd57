"""The routes of remote agents."""

from fastapi import APIRouter, HTTPException

from runlane.manage.a2a_client import Card
from runlane.manage.failures import BadField
from runlane.manage.forms import RemoteForm
from runlane.manage.management import Management
from runlane.manage.routes.listing import Json, as_listed, read_users, with_users


def add_agent_routes(router: APIRouter, management: Management) -> None:
    remotes = management.remotes

    def describe(agent_id: str) -> Json:
        if remote := remotes.all().get(agent_id):
            return remotes.describe(agent_id, remote)
        raise HTTPException(404, f"There is no remote agent with the id {agent_id}.")

    async def reply(agent: Json) -> Json:
        return with_users(agent, await read_users(management), "member", agent["id"])

    @router.get("/agents")
    async def list_agents() -> Json:
        users = await read_users(management)
        agents = [with_users(as_listed(describe(agent_id)), users, "member", agent_id) for agent_id in remotes.all()]
        return {"agents": agents, "auth_env": remotes.allowed_env}

    @router.post("/agents", status_code=201)
    async def add_agent(form: RemoteForm) -> Json:
        return await reply(as_listed(describe(await remotes.add(form))))

    @router.post("/agents/{agent_id}/test")
    async def test_agent(agent_id: str) -> Json:
        await remotes.test(agent_id)
        return await reply(describe(agent_id))

    @router.patch("/agents/{agent_id}")
    async def edit_agent(agent_id: str, form: RemoteForm) -> Json:
        if form.id and form.id != agent_id:
            raise BadField("id", "The id cannot be changed, since teams and sessions refer to it.")
        await remotes.edit(describe(agent_id)["id"], form)
        return await reply(as_listed(describe(agent_id)))

    @router.delete("/agents/{agent_id}", status_code=204)
    async def delete_agent(agent_id: str) -> None:
        await remotes.remove(describe(agent_id)["id"])

    @router.post("/card")
    async def read_card(form: RemoteForm) -> Card:
        return await remotes.read_card(form)
