"""Under the mount, a message or an answer is carried out once, whoever sends it and however often."""

import json
import uuid
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest
from servers import ROOT, Lab, delegate, until
from websockets.sync.client import connect

STAMP = {"calls": [["stamp", {}]]}


class Chat:
    def __init__(self, lab, entity):
        self.lab, self.entity, self.session_id = lab, entity, uuid.uuid4().hex

    def post(self, path, server=None, key=None, **form):
        url = f"{(server or self.lab).url}/{self.entity}/{path}"
        form = {"session_id": self.session_id, "stream": "true", **form}
        return httpx.post(url, data=form, headers={"idempotency-key": key} if key else {}, trust_env=False, timeout=60)

    def approval(self):
        """The path and form that approve what the last run waits for."""
        run_id = self.lab.runs(self.session_id)[-1]["run_id"]
        url = f"{self.lab.url}/{self.entity}/runs/{run_id}?session_id={self.session_id}"
        run = httpx.get(url, trust_env=False).json()
        if "workflow_id" in run:
            form = {"step_requirements": [step | {"confirmed": True} for step in run["step_requirements"]]}
        elif "team_id" in run:
            approved = [
                one | {"tool_execution": one["tool_execution"] | {"confirmed": True}} for one in run["requirements"]
            ]
            form = {"requirements": [one | {"confirmation": True} for one in approved]}
        else:
            form = {"tools": [tool | {"confirmed": True} for tool in run["tools"] if not tool["result"]]}
        return f"runs/{run_id}/continue", {name: json.dumps(value) for name, value in form.items()}


def at_once(send, times=4):
    with ThreadPoolExecutor(times) as pool:
        return list(pool.map(send, range(times)))


@pytest.fixture(scope="module")
def replicas(tmp_path_factory):
    folder = tmp_path_factory.mktemp("replicas")
    started = [Lab(folder, [], MOUNT="1") for _ in range(2)]
    yield started
    for replica in started:
        replica.stop()


@pytest.mark.parametrize("entity", ["agents/solo", "teams/crew", "workflows/twice"])
def test_of_four_answers_to_two_replicas_one_is_carried_out(replicas, entity):
    lab, other = replicas
    prompt = lab.script(STAMP, {"text": "Stamped"})
    message = lab.script({"calls": [delegate("alpha", prompt)]}, {"text": "Done"}) if "teams" in entity else prompt
    chat = Chat(lab, entity)
    chat.post("runs", message=message)
    path, form = chat.approval()
    replies = at_once(lambda number: chat.post(path, replicas[number % 2], **form))
    assert sorted(reply.status_code for reply in replies) == [200, 409, 409, 409]
    sign = f"{prompt} print" if "workflows" in entity else chat.session_id
    assert len(lab.effects(sign) + other.effects(sign)) == 1


def test_a_database_that_cannot_hold_the_claim_still_has_it_within_a_process(tmp_path):
    lab = Lab(tmp_path, [], ROOT / ".tools/agno31/bin/python", MOUNT="1")
    try:
        chat = Chat(lab, "agents/solo")
        chat.post("runs", message=lab.script(STAMP, {"text": "Stamped"}))
        path, form = chat.approval()
        replies = at_once(lambda _: chat.post(path, **form))
        assert sorted(reply.status_code for reply in replies) == [200, 409, 409, 409]
        assert len(lab.effects(chat.session_id)) == 1
    finally:
        lab.stop()


def test_an_answer_to_an_earlier_pause_is_refused_and_a_refused_one_leaves_no_claim(replicas):
    lab = replicas[0]
    chat = Chat(lab, "agents/solo")
    chat.post("runs", message=lab.script(STAMP, STAMP, {"text": "Stamped"}))
    path, first = chat.approval()
    assert chat.post(path, tools="[not json").status_code == 400
    assert chat.post(path, **first).status_code == 200
    assert chat.post(path, **first).status_code == 409
    assert chat.post(path, **chat.approval()[1]).status_code == 200
    assert len(lab.effects(chat.session_id)) == 2


def test_a_workflows_socket_is_guarded_too(replicas):
    lab = replicas[0]
    chat = Chat(lab, "workflows/twice")
    chat.post("runs", message=(prompt := lab.script({})))
    path, form = chat.approval()
    request = {"action": "continue-workflow", "workflow_id": "twice", "session_id": chat.session_id}
    request |= {"run_id": path.split("/")[1], "step_requirements": json.loads(form["step_requirements"])}

    def answer(_):
        with connect(f"ws://localhost:{lab.port}/workflows/ws", proxy=None) as socket:
            socket.recv()
            socket.send(json.dumps(request))
            return socket.recv()

    assert sum("answered already" in reply for reply in at_once(answer)) == 3
    assert len(until(lambda: lab.effects(f"{prompt} print"))) == 1


@pytest.mark.parametrize("form", [{"background": "true"}, {}, {"stream": "false"}])
def test_a_repeated_request_gets_the_first_ones_reply(replicas, form):
    lab = replicas[0]
    chat, key, prompt = Chat(lab, "agents/solo"), uuid.uuid4().hex, lab.script({"text": "Once"})
    replies = at_once(lambda _: chat.post("runs", key=key, message=prompt, **form))
    replies.append(chat.post("runs", key=key, message=prompt, **form))
    assert len({reply.text for reply in replies}) == 1
    assert "Once" in replies[0].text
    assert len(lab.requests(prompt)) == 1
    chat.post("runs", key=uuid.uuid4().hex, message=prompt, **form)
    assert len(lab.requests(prompt)) == 2


def test_a_refused_request_does_not_use_up_its_key(replicas):
    chat, key = Chat(replicas[0], "agents/solo"), uuid.uuid4().hex
    assert chat.post("runs", key=key).status_code == 422
    assert chat.post("runs", key=key, message="Hello").status_code == 200
