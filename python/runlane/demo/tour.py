"""What the scripted model says. Figures come from the results of the real tools."""

import json
from collections.abc import Callable

from runlane.demo.model import Line, Reply, Scene, by_keyword

PROMPTS = {
    "analyst": ["Which teas earn the most?", "Draw a chart of revenue", "Show me what markdown looks like here"],
    "operator": ["Deploy 2.4 to production", "Plan the launch with me", "Audit every order, slowly"],
    "release-crew": ["Is 2.4 ready to ship?"],
    "weekly-report": ["Write this week's report"],
}

REVENUE = "SELECT product, SUM(packs) AS packs, SUM(packs * price) AS revenue FROM orders GROUP BY 1 ORDER BY 3 DESC"

MARKDOWN = """## What an answer can hold

Text can be **bold**, *emphasised*, ~~struck out~~ or `code`, with [links](https://docs.agno.com) and footnotes.[^1]

> [!TIP]
> Scroll up while this is written. The page stays where you put it.

- [x] Lists, with tasks
- [ ] Nested ones too
  1. First
  2. Second

| Tea | Water | Steep |
| --- | --: | --: |
| Sencha | 70 °C | 1 min |
| Assam | 100 °C | 4 min |

```python
from agno.agent import Agent
from agno.os import AgentOS

app = AgentOS(agents=[Agent(name="Helper")]).get_app()
```

Maths is typeset: tea cools as $T(t) = T_a + (T_0 - T_a) e^{-kt}$, so

$$t = \\frac{1}{k} \\ln \\frac{T_0 - T_a}{T - T_a}$$

A fence with no language is highlighted too:

```
SELECT product, COUNT(*) FROM orders WHERE month = 12 GROUP BY product;
```

[^1]: Markup such as <script> stays text, and a remote image loads only on a click.
"""

VERDICT = """**Yes, 2.4 can ship.** Nothing blocks it, though one check is missing.

| From | Finding |
| --- | --- |
| Reviewer | Two minor issues are open |
| Tester | Every order matches the price list; coverage is unknown |
| Security | No secrets found; licences not checked |

- **They agree** that no open issue blocks the release.
- **They differ** on SHOP-211. The Reviewer would ship with it, and Security would fix it first.
- **What failed:** the coverage report is missing, and the licence check broke off.
- **I recommend** shipping today, and fixing SHOP-211 in 2.4.1.
"""


def unscripted(entity_id: str) -> Reply:
    suggestions = "\n".join(f"- {prompt}" for prompt in PROMPTS[entity_id])
    return Reply(
        f"I follow a script, and it has no answer to that. Try:\n\n{suggestions}\n\n"
        "For a real model, start the demo with `./dev run --model MODEL --model-url URL`. "
        "For your own agents, use `./dev run --server localhost:7777`."
    )


def always(*lines: Line) -> Callable[[Scene], Reply]:
    return by_keyword({"": lines}, Reply())


def ranking(scene: Scene) -> Reply:
    teas = json.loads(scene.tool_results[-1])
    total = sum(tea["revenue"] for tea in teas)
    rows = "\n".join(
        f"| {t['product']} | {t['packs']} | €{t['revenue']:,.0f} | {t['revenue'] / total:.0%} |" for t in teas
    )
    query = REVENUE.replace(" FROM", "\nFROM").replace(" GROUP", "\nGROUP")
    return Reply(
        reasoning="The teas sell in similar numbers, so price decides the order. I'll lead with the winner.",
        text=f"**{teas[0]['product']} earns the most**, with {teas[0]['revenue'] / total:.0%} of €{total:,.0f}.\n\n"
        f"| Tea | Packs | Revenue | Share |\n| --- | --: | --: | --: |\n{rows}\n\n"
        f"To check it yourself:\n\n```sql\n{query};\n```\n\n"
        "> [!NOTE]\n> This is revenue, not profit: the `orders` table has no costs.",
    )


def chart(scene: Scene) -> Reply:
    teas = json.loads(scene.tool_results[-1])
    return Reply(
        calls=[("draw_chart", {"labels": [t["product"] for t in teas], "values": [t["revenue"] for t in teas]})]
    )


def audit_result(scene: Scene) -> str:
    # Agno puts the text of each progress event in front of what the tool returned.
    result = scene.tool_results[0]
    counts = json.loads(result[result.rindex("{") :])
    return f"I checked {counts['checked']} orders against the price list, and {counts['wrong']} were wrong."


def delegate(member_id: str, task: str) -> tuple[str, dict[str, str]]:
    return "delegate_task_to_member", {"member_id": member_id, "task": task}


LAUNCH_QUESTIONS = [
    {
        "header": "Day",
        "question": "When should it launch?",
        "options": [{"label": "Monday", "description": "A full week to react"}, {"label": "Thursday"}],
    },
    {
        "header": "Readers",
        "question": "Who should hear about it?",
        "multi_select": True,
        "options": [{"label": "Customers"}, {"label": "Suppliers"}, {"label": "Staff"}],
    },
]

SCRIPTS: dict[str, Callable[[Scene], Reply]] = {
    "analyst": by_keyword(
        {
            "chart": [
                Reply("I'll fetch the figures first.", calls=[("run_sql", {"query": REVENUE})]),
                chart,
                Reply("That is the year's revenue by tea, in euros. The data is attached as `chart.csv`."),
            ],
            "markdown": [Reply(MARKDOWN, "A short sample of each kind of block will show it best.")],
            "earn": [
                Reply(
                    reasoning="Earnings are packs times price, summed by product. I should see the table first.",
                    text="I'll look at the table, then add up the orders.",
                    calls=[("describe_table", {"name": "orders"}), ("run_sql", {"query": REVENUE})],
                ),
                ranking,
            ],
        },
        unscripted("analyst"),
    ),
    "operator": by_keyword(
        {
            "deploy": [
                Reply(
                    "That needs your approval.", calls=[("deploy", {"version": "2.4.0", "environment": "production"})]
                ),
                lambda scene: Reply(
                    "Done. Production is on **2.4.0**." if "is now" in scene.tool_results[-1] else "I deployed nothing."
                ),
            ],
            "launch": [
                Reply("Two questions first.", calls=[("ask_user", {"questions": LAUNCH_QUESTIONS})]),
                Reply("Thanks. Where should the news go?", calls=[("announce", {"text": "Version 2.4 is coming."})]),
                lambda scene: Reply(f"The launch is planned. {scene.tool_results[-1]}"),
            ],
            "audit": [
                Reply(
                    "This takes half a minute. Meanwhile, open another chat, reload the page, or press Stop.",
                    calls=[("check_orders", {"seconds_per_month": 0.6})],
                ),
                lambda scene: Reply(
                    f"{audit_result(scene)}\n\n"
                    + "".join(f"1. Month {month} is in order.\n" for month in range(1, 13)),
                    seconds_per_word=0.25,
                ),
            ],
        },
        unscripted("operator"),
    ),
    "release-crew": by_keyword(
        {
            "ship": [
                Reply(
                    reasoning="Three things decide a release: open issues, tests and security. None waits for another.",
                    text="I'll have the issues, the tests and security checked at the same time.",
                    calls=[
                        delegate("reviewer", "Review the open issues of 2.4."),
                        delegate("tester", "Run the checks, and fetch the coverage."),
                        delegate("security", "Check the secrets and licences of 2.4."),
                    ],
                ),
                Reply(VERDICT, "No one found a blocker. I should be plain about the two checks that did not finish."),
            ]
        },
        unscripted("release-crew"),
    ),
    "reviewer": always(
        Reply(reasoning="The tracker has what is still open.", calls=[("list_issues", {"milestone": "2.4"})]),
        Reply(
            "Two issues are open, both **minor**. `SHOP-211` is a rare race at logout, and `SHOP-214` is a typo. "
            "Neither blocks the release, so I would ship with them.",
            seconds_per_word=0.05,
        ),
    ),
    "tester": always(
        Reply("Running the checks.", calls=[("check_orders", {})]),
        Reply(calls=[("get_coverage", {"branch": "release/2.4"})]),
        lambda scene: Reply(
            f"{audit_result(scene)} Coverage could not be read, so I left it out.", seconds_per_word=0.05
        ),
    ),
    "security": always(
        Reply(calls=[delegate("secrets", "Look for secrets."), delegate("licences", "Check the licences.")]),
        Reply(
            "No secrets were found, and the licence check broke off. I would fix `SHOP-211` first.",
            seconds_per_word=0.05,
        ),
    ),
    "secrets": always(Reply("I found no keys or passwords in the changes since 2.3.", seconds_per_word=0.09)),
    "licences": always(
        Reply("Reading the licences of the new", seconds_per_word=0.12, error="The model is overloaded")
    ),
    "researcher": always(
        Reply(calls=[("run_sql", {"query": REVENUE})]),
        lambda scene: Reply(f"{json.loads(scene.tool_results[-1])[0]['product']} leads the sales."),
    ),
    "writer": always(lambda scene: Reply(f"**This week at the shop.** {scene.prompt}", seconds_per_word=0.05)),
}
