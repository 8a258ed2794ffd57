"""The demo's tools. They work on a made-up tea shop, and touch nothing outside this process."""

import asyncio
import io
import json
import random
import sqlite3
from collections.abc import AsyncIterator
from contextlib import closing
from dataclasses import dataclass

from agno.approval import approval
from agno.media import File, Image
from agno.run import RunContext
from agno.run.agent import CustomEvent
from agno.tools import tool
from agno.tools.function import ToolResult
from PIL import Image as Canvas
from PIL import ImageDraw, ImageFont

PRICES = {"Sencha": 9.5, "Assam": 7.0, "Oolong": 12.0, "Rooibos": 6.5, "Matcha": 21.0}


def open_shop() -> sqlite3.Connection:
    shop = sqlite3.connect(":memory:")
    shop.row_factory = sqlite3.Row
    shop.execute("CREATE TABLE orders (product TEXT, month INTEGER, packs INTEGER, price REAL)")
    dice = random.Random(4)
    orders = [(name, dice.randint(1, 12), dice.randint(1, 6), PRICES[name]) for name in dice.choices([*PRICES], k=900)]
    shop.executemany("INSERT INTO orders VALUES (?, ?, ?, ?)", orders)
    # A real model writes these queries too, and ATTACH would reach the disk.
    reading = {sqlite3.SQLITE_SELECT, sqlite3.SQLITE_READ, sqlite3.SQLITE_FUNCTION}
    shop.set_authorizer(lambda action, *_: sqlite3.SQLITE_OK if action in reading else sqlite3.SQLITE_DENY)
    return shop


def run_sql(query: str) -> str:
    """Run a SELECT on the table orders(product, month, packs, price)."""
    with closing(open_shop()) as shop:
        return json.dumps([dict(row) for row in shop.execute(query).fetchmany(200)])


def describe_table(name: str) -> str:
    """Give the SQL that created a table."""
    with closing(open_shop()) as shop:
        found = shop.execute("SELECT sql FROM sqlite_master WHERE name = ?", [name]).fetchone()
    if not found:
        raise LookupError(f"There is no table named {name}")
    return str(found[0]).replace("(", "(\n  ").replace(", ", ",\n  ").replace(")", "\n);")


def draw_chart(labels: list[str], values: list[float]) -> ToolResult:
    """Draw a bar chart, and attach its data as CSV."""
    canvas = Canvas.new("RGB", (1120, 48 + 80 * len(labels)), "white")
    pen, font = ImageDraw.Draw(canvas), ImageFont.load_default(26)
    for row, (label, value) in enumerate(zip(labels, values, strict=True)):
        middle, end = 64 + 80 * row, 190 + 780 * value / max(values)
        pen.text((166, middle), label, "#17181d", font, anchor="rm")
        pen.rounded_rectangle((190, middle - 22, end, middle + 22), 8, "#4f46e5")
        pen.text((end + 16, middle), f"{value:,.0f}", "#5f6370", font, anchor="lm")
    canvas.save(picture := io.BytesIO(), "PNG")
    table = "".join(f"{label},{value}\n" for label, value in zip(labels, values, strict=True))
    return ToolResult(
        content="The chart and its data are attached.",
        images=[Image(content=picture.getvalue(), format="png", mime_type="image/png")],
        files=[File(content=f"label,value\n{table}".encode(), mime_type="text/csv", filename="chart.csv")],
    )


@dataclass
class Progress(CustomEvent):
    percent: int = 0
    message: str = ""


async def check_orders(seconds_per_month: float = 0.15) -> AsyncIterator[Progress | str]:
    """Check every month's orders against the price list, and report progress."""
    checked = wrong = 0
    for month in range(1, 13):
        with closing(open_shop()) as shop:
            orders = shop.execute("SELECT product, price FROM orders WHERE month = ?", [month]).fetchall()
        checked += len(orders)
        wrong += sum(PRICES[product] != price for product, price in orders)
        yield Progress(percent=month * 100 // 12, message=f"Month {month} of 12, {checked} orders")
        await asyncio.sleep(min(seconds_per_month, 2))
    yield json.dumps({"checked": checked, "wrong": wrong})


def note(run_context: RunContext, key: str, value: str) -> None:
    if run_context.session_state is not None:
        run_context.session_state[key] = value


@approval  # type: ignore[call-overload]
@tool(requires_confirmation=True)
def deploy(run_context: RunContext, version: str, environment: str) -> str:
    """Record a version as deployed, in the session's state."""
    note(run_context, environment, version)
    return f"{version} is now the version on {environment}."


@tool(requires_user_input=True, user_input_fields=["channel"])
def announce(run_context: RunContext, text: str, channel: str) -> str:
    """Record an announcement for a channel, in the session's state."""
    note(run_context, channel, text)
    return f"Noted for {channel}: {text}"
