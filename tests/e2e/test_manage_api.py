"""The management API, against real servers and without a browser."""

import json
import uuid
from concurrent.futures import ThreadPoolExecutor

import pytest
from managed import Api, Inventory, Managed, Scout
from servers import ROOT, Runlane, free_port, until
from witness import TOKEN

KEY = "the-users-own-key"
PAGE = "http://localhost:5"
STOCK = '{"item": "tea", "count": 42}'


@pytest.fixture(scope="module")
def processes(tmp_path_factory):
    folder = tmp_path_factory.mktemp("managed")
    started = {
        "inventory": Inventory(folder, wait=False),
        "scout": Scout(folder, wait=False),
        "host": Managed(folder, [PAGE], key=KEY, wait=False),
    }
    try:
        for process in started.values():
            process.ready()
        # Started later, so that the first replica's stdio server is known and Agno's tables exist.
        started["replica"] = Managed(folder, key=KEY, stdio=False, prefix="/behind/proxy")
        yield started
    finally:
        for process in started.values():
            process.stop()


@pytest.fixture
def host(processes):
    return processes["host"]


@pytest.fixture
def replica(processes):
    return processes["replica"]


@pytest.fixture
def inventory(processes):
    return processes["inventory"]


@pytest.fixture
def scout(processes):
    return processes["scout"]


@pytest.fixture
def name():
    return f"n{uuid.uuid4().hex[:8]}"


def listed(host, kind, name):
    entries = host.ask("GET", f"/runlane/{kind}")[kind]
    return next((entry for entry in entries if entry.get("id", entry["name"]) == name), None)


def calls_in(events):
    return [event["tool"] for event in events if event["event"] == "ToolCallCompleted"]


def use(host, agent, tool, **arguments):
    (made,) = calls_in(host.run(f"agents/{agent}", host.calling(tool, **arguments)))
    return made


def count(host, name):
    return use(host, name, f"{name}_count_stock", item="tea")


def said(events):
    return "".join(event.get("content") or "" for event in events if event["event"] == "RunContent")


def run_error(events):
    return next(event["content"] for event in events if event["event"] == "RunError")


def refuses_to_run(host, path):
    return host.http.post(f"/{path}/runs", data={"message": "Hello"}).status_code in {404, 422}


def toolkits(host):
    entries = host.ask("GET", "/registry?resource_type=tool&limit=100")["data"]
    return {entry["name"]: entry["metadata"] for entry in entries}


def complaint(reply):
    assert reply.status_code == 422, reply.text
    (error,) = reply.json()["detail"]
    assert set(error) == {"loc", "msg"}
    return error["loc"][-1], error["msg"]


def test_servers_and_agents_are_added_used_restarted_stopped_and_deleted(host, inventory, scout, name):
    """One journey for all three kinds, so that they share the restarts."""
    remote, keeper = f"{name}-remote", f"{name}-keeper"
    server = host.add_server(name, f" localhost:{inventory.port}/mcp/ ")
    assert (server["status"], server["source"], server["transport"]) == ("connected", "added", "http")
    assert toolkits(host)[name]["class_path"].endswith("MCPTools")
    assert [f["name"] for f in toolkits(host)[name]["functions"]] == [tool["name"] for tool in server["tools"]]
    agent = host.ask("POST", "/runlane/agents", {"id": remote, "base_url": f" {scout.base_url[7:]}/ ", "name": ""})
    assert (agent["name"], agent["status"], agent["streams"], agent["tags"]) == ("Scout", "connected", True, ["agno"])
    depot = listed(host, "servers", "depot")
    assert (depot["source"], depot["transport"], depot["status"]) == ("code", "stdio", "connected")
    host.give_tools(keeper, depot)
    assert {"Solo", keeper} <= set(listed(host, "servers", "depot")["used_by"])
    assert listed(host, "servers", name)["used_by"] == [name]
    things = [f"servers/{name}", "servers/depot", f"agents/{remote}"]

    def statuses():
        return [host.ask("POST", f"/runlane/{thing}/test")["status"] for thing in things]

    def use_all(prompt):
        assert count(host, name)["result"] == STOCK
        assert use(host, keeper, "count_stock", item="tea")["result"] == STOCK
        return said(host.run(f"agents/{remote}", prompt, session_id=name))

    assert statuses() == ["connected"] * 3
    assert use_all("one") == "Scout heard: one"
    host.restart()
    assert use_all("two") == "Scout heard: one | two"
    runs = host.ask("GET", f"/sessions/{name}/runs?type=agent")
    assert [run["content"] for run in runs] == ["Scout heard: one", "Scout heard: one | two"]

    inventory.stop()
    scout.stop()
    host.break_stdio()
    try:
        failed = count(host, name)
        assert failed["tool_call_error"] and "Could not connect" in failed["result"]
        assert "Could not connect" in run_error(host.run(f"agents/{remote}", "lost", session_id=name))
        assert listed(host, "servers", name)["status"] == listed(host, "agents", remote)["status"] == "error"
        assert statuses() == ["error"] * 3
        assert remote in [agent["id"] for agent in host.ask("GET", "/agents")]
        assert host.ask("GET", "/config")
    finally:
        host.mend_stdio()
        inventory.start(wait=False)
        scout.start()
        inventory.ready()
    until(lambda: host.ask("POST", "/runlane/servers/depot/test")["status"] == "connected")
    assert use_all("three") == "Scout heard: one | two | three"
    assert listed(host, "servers", name)["status"] == listed(host, "agents", remote)["status"] == "connected"

    host.ask("DELETE", f"/runlane/servers/{name}")
    host.ask("DELETE", f"/runlane/agents/{remote}")
    assert name not in toolkits(host) and not listed(host, "servers", name) and not listed(host, "agents", remote)
    assert refuses_to_run(host, f"agents/{name}") and refuses_to_run(host, f"agents/{remote}")
    assert host.http.delete("/runlane/servers/depot").status_code == 409


def test_replicas_agree_on_a_server(host, replica, inventory, name):
    host.add_server(name, inventory.url)
    assert count(replica, name)["result"] == STOCK
    host.ask("PATCH", f"/runlane/servers/{name}", {"headers": {"X-Edit": name}})
    already = len(inventory.seen())
    count(replica, name)
    assert any(request.get("x-edit") == name for request in inventory.seen()[already:])
    assert listed(replica, "servers", name) == listed(host, "servers", name)
    assert replica.ask("PATCH", f"/runlane/servers/{name}", {"enabled": False})["status"] == "disconnected"
    assert refuses_to_run(host, f"agents/{name}")
    host.ask("PATCH", f"/runlane/servers/{name}", {"enabled": True})
    assert count(replica, name)["result"] == STOCK
    host.ask("DELETE", f"/runlane/servers/{name}")
    assert refuses_to_run(replica, f"agents/{name}")


def test_replicas_agree_on_a_remote_agent(host, replica, scout, name):
    host.ask("POST", "/runlane/agents", {"id": name, "base_url": scout.base_url, "aliases": ["far", " far", ""]})
    host.run(f"agents/{name}", "one", session_id=name)
    assert said(replica.run(f"agents/{name}", "two", session_id=name)) == "Scout heard: one | two"
    assert said(replica.run(f"agents/{name}", "apart")) == "Scout heard: apart"
    assert replica.ask("PATCH", f"/runlane/agents/{name}", {"name": "Ranger"})["aliases"] == ["far"]
    (agent,) = [agent for agent in host.ask("GET", "/agents") if agent["id"] == name]
    assert (agent["name"], agent["model"]["provider"]) == ("Ranger", "A2A")
    replica.ask("PATCH", f"/runlane/agents/{name}", {"enabled": False})
    assert refuses_to_run(host, f"agents/{name}")


def test_of_two_replicas_that_add_one_name_only_one_succeeds(host, replica, inventory, name):
    def add(server):
        return server.http.post("/runlane/servers", json={"name": name, "url": inventory.url}).status_code

    with ThreadPoolExecutor() as pool:
        assert sorted(pool.map(add, [host, replica])) == [201, 422]


def test_a_run_under_way_cannot_call_a_server_that_was_disabled(host, replica, inventory, name):
    host.add_server(name, inventory.url)
    prompt = host.script({"text": "Wait ⏸", "calls": [[f"{name}_count_stock", {"item": "tea"}]]}, {"text": "Done."})
    with host.http.stream("POST", f"/agents/{name}/runs", data={"message": prompt}) as reply:
        events = (json.loads(line[5:]) for line in reply.iter_lines() if line.startswith("data:"))
        next(event for event in events if event["event"] == "RunContent")
        replica.ask("PATCH", f"/runlane/servers/{name}", {"enabled": False})
        host.release(prompt)
        assert "disabled" in calls_in(events)[0]["result"]


def test_a_stdio_server_can_be_disabled_and_enabled(host, name):
    host.give_tools(name, listed(host, "servers", "depot"))
    try:
        assert host.ask("PATCH", "/runlane/servers/depot", {"enabled": False})["status"] == "disconnected"
        prompt = host.script({"calls": [["count_stock", {"item": "tea"}]]}, {"text": "Done."})
        assert not calls_in(host.run("agents/solo", prompt))
        assert refuses_to_run(host, f"agents/{name}")
    finally:
        host.ask("PATCH", "/runlane/servers/depot", {"enabled": True})
    assert use(host, "solo", "count_stock", item="tea")["result"] == STOCK


def test_calls_report_failures_and_timeouts(host, inventory, name):
    host.add_server(name, inventory.url)
    assert use(host, name, f"{name}_reserve_stock", item="tea")["result"].startswith("Error from MCP tool '")
    host.ask("PATCH", f"/runlane/servers/{name}", {"timeout_seconds": 0.2})
    assert "did not answer within 0.2 s" in use(host, name, f"{name}_await_delivery")["result"]


def test_a_stored_team_has_stored_code_and_remote_members(host, scout, name):
    remote, team = f"{name}-remote", f"{name}-team"
    host.ask("POST", "/runlane/agents", {"id": remote, "name": "Far Scout", "base_url": scout.base_url})
    empty = {"type": "object", "properties": {}}
    tools = [{"name": "echo", "parameters": empty}, {"name": "add", "toolkit": "calculator", "parameters": empty}]
    host.store("agent", name, tools=tools)
    host.store("team", team, members=[{"type": "agent", "agent_id": member} for member in (name, "solo", remote)])
    assert listed(host, "agents", remote)["used_by"] == [team]
    work = host.script({"calls": [["echo", {"text": "hi"}], ["add", {"a": 1, "b": 2}]]}, {"text": "Worked."})

    def delegate(tasks):
        calls = [["delegate_task_to_member", {"member_id": member, "task": task}] for member, task in tasks.items()]
        return host.run(f"teams/{team}", host.script({"calls": calls}, {"text": "Done."}), session_id=team)

    events = delegate({name: work, "solo": host.script({"text": "Here."}), remote: "one"})
    by_member = {member: [e for e in events if e.get("agent_id") == member] for member in (name, "solo", remote)}
    assert [said(own) for own in by_member.values()] == ["Worked.", "Here.", "Scout heard: one"]
    assert not any(made["tool_call_error"] for made in calls_in(by_member[name]))
    assert {event["agent_name"] for event in by_member[remote]} == {"Far Scout"}
    assert said(delegate({remote: "two"})) == "Scout heard: one | two"


def test_a_remote_answer_streams_before_it_ends(host, scout, name):
    host.ask("POST", "/runlane/agents", {"id": name, "card_url": f"{scout.base_url}/.well-known/agent-card.json"})
    prompt = scout.script({"text": "First ⏸ last"})
    with host.http.stream("POST", f"/agents/{name}/runs", data={"message": prompt}) as reply:
        events = (json.loads(line[5:]) for line in reply.iter_lines() if line.startswith("data:"))
        assert next(event for event in events if event["event"] == "RunContent")["content"] == "First "
        scout.release(prompt)
        assert said(events) == "last"
    assert run_error(host.run(f"agents/{name}", scout.script({"error": "Overloaded"})))
    whole = host.http.post(f"/agents/{name}/runs", data={"message": "whole", "stream": "false"}).json()
    assert whole["content"] == "Scout heard: whole"


def test_an_older_agnos_agent_answers_whole_or_streamed(host, name, tmp_path):
    scout = Scout(tmp_path, python=ROOT / ".tools/agno2/bin/python")
    try:
        for way, streams in [("send", False), ("stream", True)]:
            form = {"id": name + way, "base_url": scout.base_url, "endpoint": f"/v1/message:{way}"}
            agent = host.ask("POST", "/runlane/agents", form)
            assert (agent["streams"], agent["status"]) == (streams, "connected")
            assert said(host.run(f"agents/{name}{way}", "one")) == "Scout heard: one"
    finally:
        scout.stop()


def test_a_card_is_read_without_saving(host, scout):
    assert host.ask("POST", "/runlane/card", {"base_url": scout.base_url, "card_url": "", "auth_env": ""}) == {
        "name": "Scout",
        "description": "Looks things up from afar.",
        "endpoint": scout.base_url,
        "card_url": f"{scout.base_url}/.well-known/agent-card.json",
        "tags": ["agno"],
        "streams": True,
    }
    assert not listed(host, "agents", "scout")
    field, sentence = complaint(host.http.post("/runlane/card", json={"base_url": scout.url}))
    assert field == "base_url" and "/a2a/agents/<id>" in sentence


def test_what_is_down_is_saved_with_its_error_and_mended_by_an_edit(host, inventory, scout, name):
    nowhere = f"localhost:{free_port()}"
    server = host.ask("POST", "/runlane/servers", {"name": name, "url": nowhere})
    assert server["status"] == "error" and "Could not connect" in server["error"]
    assert "HTTP 404" in host.ask("PATCH", f"/runlane/servers/{name}", {"url": inventory.origin})["error"]
    assert host.ask("PATCH", f"/runlane/servers/{name}", {"url": inventory.url})["tools"]
    assert complaint(host.http.post("/runlane/agents", json={"base_url": nowhere}))[0] == "base_url"
    assert host.ask("POST", "/runlane/agents", {"id": name, "base_url": nowhere})["status"] == "error"
    agent = host.ask("PATCH", f"/runlane/agents/{name}", {"base_url": scout.base_url})
    assert (agent["status"], agent["name"]) == ("connected", "Scout")
    moved = {"base_url": nowhere, "endpoint": agent["endpoint"], "card_url": agent["card_url"]}
    assert host.ask("PATCH", f"/runlane/agents/{name}", moved)["endpoint"] == ""


@pytest.mark.parametrize(
    ("kind", "form", "field", "words"),
    [
        ("servers", {"url": "localhost:1"}, "name", "Enter a name"),
        ("servers", {"name": "a b", "url": "localhost:1"}, "name", "letters"),
        ("servers", {"name": "depot", "url": "localhost:1"}, "name", "already"),
        ("servers", {"name": "a", "url": " "}, "url", "Enter an address"),
        ("servers", {"name": "a", "url": "npx some-server"}, "url", "spaces"),
        ("servers", {"name": "a", "url": "ws://localhost:1"}, "url", "http and https"),
        ("servers", {"name": "a", "url": "localhost:1", "timeout_seconds": 0}, "timeout_seconds", "above 0"),
        ("servers", {"name": "a", "url": "localhost:1", "timeout_seconds": "x"}, "timeout_seconds", "number"),
        ("servers", {"name": "a", "url": "localhost:1", "headers": {"Host": "x"}}, "headers", "Host"),
        ("servers", [], "body", "JSON object"),
        ("agents", {"id": "a"}, "base_url", "Enter an address"),
        ("agents", {"id": "solo", "base_url": "localhost:1"}, "id", "already"),
        ("agents", {"id": "a", "base_url": "localhost:1", "protocol": "grpc"}, "protocol", "a2a"),
    ],
)
def test_bad_input_is_named_beside_its_field(host, kind, form, field, words):
    named, sentence = complaint(host.http.post(f"/runlane/{kind}", json=form))
    assert named == field and words in sentence


def test_the_key_is_demanded_and_an_allowed_page_can_read_the_refusal(host):
    for token in ("Bearer wrong", ""):
        reply = host.http.get("/runlane/servers", headers={"authorization": token, "origin": PAGE})
        assert (reply.status_code, reply.headers["access-control-allow-origin"]) == (401, PAGE)
    asking = {"access-control-request-method": "PATCH", "access-control-request-headers": "authorization"}
    assert host.http.options("/runlane/servers/x", headers={**asking, "origin": PAGE}).status_code == 200
    assert host.http.options("/runlane/servers/x", headers={**asking, "origin": f"{PAGE}0"}).status_code == 400


def test_a_request_never_chooses_a_command(host):
    form = {"name": "a", "url": "localhost:1", "command": "true"}
    assert "only in Python" in complaint(host.http.post("/runlane/servers", json=form))[1]
    assert complaint(host.http.patch("/runlane/servers/depot", json={"command": "true"}))[0] == "command"
    assert complaint(host.http.patch("/runlane/servers/depot", json={"url": "localhost:1"}))[0] == "url"


def test_header_values_are_write_only_and_stay_with_their_origin(host, inventory, name):
    path, replies = f"/runlane/servers/{name}", []

    def edit(**form):
        replies.append(host.ask("PATCH", path, form))
        return replies[-1]

    replies.append(
        host.add_server(name, f"{inventory.locked_url}?key={TOKEN}", headers={"Authorization": f"Bearer {TOKEN}"})
    )
    assert count(host, name)["result"] == STOCK
    kept = edit(url=replies[0]["address"], headers={"authorization": None, "X-More": "1"})
    assert (kept["status"], kept["header_names"]) == ("connected", ["authorization", "X-More"])
    assert inventory.seen()[-1]["query"] == f"key={TOKEN}"
    assert "HTTP 401" in edit(headers={"authorization": f"Basic {TOKEN}"})["error"]
    replies.append(count(host, name))
    assert "not as an MCP" in edit(url=f"{inventory.origin}/echo")["error"]
    for bad in ({"X": f"{TOKEN}\nmore"}, {f"X: {TOKEN}": ""}, {"X": [TOKEN]}):
        replies.append(complaint(host.http.patch(path, json={"headers": bad})))
    already = len(inventory.seen())
    for form in ({"url": kept["address"]}, {"url": inventory.url, "headers": {"authorization": None}}):
        form["url"] = form["url"].replace("localhost", "127.0.0.1")
        assert "another host" in complaint(host.http.patch(path, json=form))[1]
    moved = edit(url=inventory.url.replace("localhost", "127.0.0.1"))
    assert moved["header_names"] == []
    elsewhere = [request for request in inventory.seen()[already:] if request["host"].startswith("127.")]
    assert elsewhere
    replies += [host.ask("GET", page) for page in ("/runlane/servers", "/registry?limit=100", "/components", "/agents")]
    assert TOKEN not in json.dumps([replies, elsewhere]) + host.log.read_text()


def test_secrets_do_not_follow_a_redirect_to_another_origin(host, inventory, scout, name):
    form = {"name": name, "url": f"{inventory.origin}/moved/mcp", "headers": {"X-Key": name}}
    assert "redirects" in host.ask("POST", "/runlane/servers", form)["error"]
    assert not [seen for seen in inventory.seen() if seen.get("x-key") == name and seen["host"].startswith("127.")]
    host.ask("POST", "/runlane/card", {"base_url": f"{scout.url}/moved/a2a/agents/scout", "auth_env": "SCOUT_TOKEN"})
    assert ["authorization" in seen for seen in scout.seen()[-2:]] == [True, False]


def test_the_users_token_is_never_passed_on(host, inventory, scout, name):
    host.add_server(name, inventory.url)
    host.ask("POST", "/runlane/agents", {"id": f"{name}-remote", "base_url": scout.base_url})
    assert count(host, name)["result"] == STOCK
    assert said(host.run(f"agents/{name}-remote", "one"))
    assert KEY not in json.dumps([inventory.seen(), scout.seen()])


def test_auth_env_names_only_listed_variables(host, scout, name):
    assert host.ask("GET", "/runlane/agents")["auth_env"] == ["SCOUT_TOKEN", "UNSET_TOKEN"]
    form = {"id": name, "base_url": scout.locked_url, "endpoint": scout.locked_url}
    assert "HTTP 401" in host.ask("POST", "/runlane/agents", form)["error"]
    for method, path in (("POST", "card"), ("POST", "agents"), ("PATCH", f"agents/{name}")):
        reply = host.http.request(method, f"/runlane/{path}", json={**form, "auth_env": "OS_SECURITY_KEY"})
        assert complaint(reply)[0] == "auth_env"
    assert "not set" in host.ask("PATCH", f"/runlane/agents/{name}", {"auth_env": "UNSET_TOKEN"})["error"]
    assert host.ask("PATCH", f"/runlane/agents/{name}", {"auth_env": "SCOUT_TOKEN"})["status"] == "connected"
    assert said(host.run(f"agents/{name}", "one")) == "Scout heard: one"
    assert TOKEN not in json.dumps([host.ask("GET", "/agents"), host.ask("GET", "/runlane/agents")])


def test_the_demo_is_managed_and_its_stored_agents_and_teams_answer(tmp_path):
    (tmp_path / "index.html").touch()
    site = Runlane("--demo", "--data", tmp_path, "--app", tmp_path)
    try:
        demo = Api(f"{site.origin}/demo", token=site.token)
        (tracker,) = demo.ask("GET", "/runlane/servers")["servers"]
        assert (tracker["name"], tracker["transport"], tracker["used_by"]) == (
            "tracker",
            "stdio",
            ["Release crew"],
        )
        assert len(demo.ask("GET", "/registry?resource_type=model")["data"]) == 1
        assert "run_sql" in toolkits(demo)
        demo.give_tools("Mine", tracker)
        assert "call list_issues" in said(demo.run("agents/mine", "Hello"))
        demo.store("team", "Ours", members=[{"type": "agent", "agent_id": "mine"}])
        assert "SHOP-211" in said(demo.run("teams/ours", 'call list_issues {"milestone": "2.4"}'))
    finally:
        assert site.stop() == 0
