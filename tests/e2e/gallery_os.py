"""python gallery_os.py PORT DB ORIGIN...: apps of many kinds, for what their answers look like."""

import asyncio
import base64
import io
import json
import math
import struct
import sys
from dataclasses import dataclass
from datetime import date
from typing import Literal

import lab
from agno.agent import Agent
from agno.agent.factory import AgentFactory
from agno.media import File
from agno.models.openai import OpenAIChat
from agno.models.perplexity import Perplexity
from agno.os import AgentOS
from agno.run.agent import CustomEvent
from agno.session import SessionSummaryManager
from agno.team import Team
from agno.team.mode import TeamMode
from agno.tools.function import ToolResult
from agno.workflow import Condition, Loop, Parallel, Router, Step, Workflow
from agno.workflow.types import StepOutput, StepProgress
from fastapi.responses import StreamingResponse
from lab_model import GatedModel, control, effects, gates
from PIL import Image, ImageDraw
from pydantic import BaseModel, Field
from runlane.demo.model import Reply, ScriptedModel

TONE = b"".join(struct.pack("<h", int(9000 * math.sin(at / 9))) for at in range(24_000))
# Of lengths whose base64 ends in padding.
TONE_PIECES = [TONE[:16_000], TONE[16_000:32_002], TONE[32_002:]]
PAGE = """<h1 style="color: rgb(0, 0, 200)">Quarterly report</h1><a href="https://other.example/?a">More</a>
<img src="https://other.example/pixel.png"><script>document.body.append("It ran")</script>
<meta http-equiv="refresh" content="0; url=https://other.example/">"""
DRAWING = """<svg xmlns="http://www.w3.org/2000/svg" width="120" height="60"><circle cx="30" cy="30" r="24" fill="red"/>
<image href="https://other.example/pixel.png"/><script>fetch("https://other.example/")</script></svg>"""


@control.post("/provider/chat/completions")
def complete(request: dict):
    """What OpenAI sends for a spoken answer and Perplexity for a search, so that Agno's own clients read it."""
    asked = request["messages"][-1]["content"]
    heard = [part["input_audio"] for part in asked if isinstance(part, dict) and "input_audio" in part]
    effects.extend(f"heard {audio['format']} {base64.b64decode(audio['data'])[:4]}" for audio in heard)

    def chunk(delta, **more):
        return f"data: {json.dumps({'id': '1', 'choices': [{'index': 0, 'delta': delta}], **more})}\n\n"

    async def speak():
        for words, piece in zip(["Good ", "morning, ", "Oslo."], TONE_PIECES, strict=True):
            yield chunk({"audio": {"id": "a", "transcript": words}})
            yield chunk({"audio": {"id": "a", "data": base64.b64encode(piece).decode()}})
            if words == "Good " and "slowly" in str(asked):
                await gates["voice"].acquire()

    async def cite():
        pages = ["https://example.com/tides", "https://example.org/moon"]
        for words in ["The moon ", "pulls the sea[2]", "[1]. See also [7]."]:
            yield chunk({"content": words}, citations=pages)

    return StreamingResponse(speak() if request["model"] == "voice" else cite(), media_type="text/event-stream")


class Sonar(Perplexity):
    """Agno 3.3.7 never calls the method that reads Perplexity's citations."""

    _parse_provider_response_delta = Perplexity.parse_provider_response_delta


@dataclass
class Scanned(CustomEvent):
    message: str = ""


def sales(count: int):
    cities = ["Oslo", "Lima", "Pune", "=HYPERLINK(1)"]
    return json.dumps(
        [{"id": 9007199254740993 + n, "city": cities[n % 4], "total": n * 37 % 101} for n in range(count)]
    )


def verbatim(text: str):
    return text


async def wait(seconds: float):
    await asyncio.sleep(seconds)
    return "waited"


def scan():
    yield Scanned(message="Scanned 2 of 4 tables")
    yield Scanned(message="Scanned 4 of 4 tables")


def publish():
    pages = [Image.new("RGB", (300, 400), colour) for colour in ("white", "blue")]
    ImageDraw.Draw(pages[0]).text((30, 30), "Quarterly report", fill="black")
    pdf = io.BytesIO()
    pages[0].save(pdf, "PDF", save_all=True, append_images=pages[1:])
    files = [
        File(content=pdf.getvalue(), mime_type="application/pdf", filename="report.pdf"),
        File(content=PAGE.encode(), mime_type="text/html", filename="report.html"),
        File(content=DRAWING.encode(), mime_type="text/xml", filename="logo.svg"),
        File(content=b"month,total\nMay,3\nJune,5\n", mime_type="text/csv", filename="totals.csv"),
    ]
    return ToolResult(content="published", files=files)


def handbook(query, **_):
    passages = ["Refunds are paid within 30 days.", "After that, we offer credit."]
    return [
        {"name": "handbook.pdf", "content": text, "meta_data": {"page": page, "team": "support"}}
        for page, text in enumerate(passages, 3)
    ]


class Traveller(BaseModel):
    name: str
    age: int | None = Field(None, ge=0)


class Booking(BaseModel):
    city: str = Field(description="Where to go")
    nights: int = Field(2, ge=1, le=14)
    # Agno cannot store a run whose input holds an Enum.
    pace: Literal["calm", "brisk"]
    start: date | None = None
    sights: list[str] = []
    lead: Traveller
    companion: Traveller | None = None


class Film(BaseModel):
    title: str
    release_year: int
    genres: list[str]
    cast: list[Traveller]


def counting(given):
    yield StepProgress(content="Counted 40 tickets", data={"progress": 40, "total": 80})
    yield StepOutput(content="80 tickets")


def build(db, origins):
    provider = {"base_url": f"http://127.0.0.1:{sys.argv[1]}/lab/provider", "api_key": "none"}

    def basics(name, model=None):
        return {"id": name.lower(), "name": name, "model": model or GatedModel(), "telemetry": False}

    def agent(name, model=None, **more):
        return Agent(**basics(name, model), db=db, **more)

    def saying(text):
        return ScriptedModel(script=lambda _: Reply(text=text, seconds_per_word=0.002))

    def voice():
        return OpenAIChat(id="voice", modalities=["text", "audio"], audio={"format": "pcm16"}, **provider)

    def workflow(name, *steps, **more):
        return Workflow(id=name.lower(), name=name, db=db, steps=list(steps), telemetry=False, **more)

    writer = Agent(**basics("Writer", saying("Sales rose by a tenth.")))
    report = workflow(
        "Report",
        Step(name="Plan", agent=Agent(**basics("Planner"))),
        Parallel(Step(name="Sales", agent=writer), Step(name="Tickets", executor=counting), name="Gather"),
        Loop(name="Polish", steps=[lab.step("Revise")], max_iterations=2, end_condition=lambda _: False),
        Condition(name="Urgent", evaluator=lambda _: False, steps=[lab.step("Page")], else_steps=[lab.step("Mail")]),
        Router(name="Length", selector=lambda _: "Long", choices=[lab.step("Short"), lab.step("Long")]),
        Step(name="Filing", workflow=workflow("Archive", lab.step("Index"), lab.step("Store"))),
        lab.step("Publish", requires_confirmation=True),
    )
    summaries = SessionSummaryManager(model=saying('{"summary": "They spoke of tides.", "topics": ["tides"]}'))
    return AgentOS(
        db=db,
        agents=[
            agent("Analyst", tools=[sales, verbatim, wait, scan, publish, lab.delete_file]),
            agent("Librarian", knowledge_retriever=handbook, add_knowledge_to_context=True),
            agent("Seeker", knowledge_retriever=handbook, search_knowledge=True),
            agent("Sonar", Sonar(**provider)),
            agent("Narrator", voice()),
            agent("Concierge", input_schema=Booking),
            agent("Critic", output_schema=Film),
            agent("Diarist", session_summary_manager=summaries, enable_session_summaries=True),
            AgentFactory(id="maker", name="Maker", db=db, factory=lambda _: agent("Made"), input_schema=Traveller),
        ],
        teams=[
            Team(**basics("Desk"), db=db, mode=TeamMode.route, members=[agent("Alpha"), agent("Beta")]),
            Team(**basics("Radio", voice()), db=db, members=[agent("Gamma")]),
        ],
        workflows=[report, workflow("Intake", lab.step("Register"), input_schema=Traveller)],
        cors_allowed_origins=origins,
        telemetry=False,
    )


if __name__ == "__main__":
    lab.serve(build)
