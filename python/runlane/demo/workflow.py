"""The demo's workflow: a step, two in parallel, a loop, a condition and a review."""

import json

from agno.agent import Agent
from agno.db.sqlite import SqliteDb
from agno.workflow import Condition, Loop, Parallel, Step, Workflow
from agno.workflow.types import HumanReview, OnReject, StepInput, StepOutput

from runlane.demo.tools import run_sql


def count_orders(_: StepInput) -> StepOutput:
    orders = json.loads(run_sql("SELECT COUNT(*) AS orders FROM orders"))[0]["orders"]
    return StepOutput(content=f"There were {orders} orders.")


def combine(step: StepInput) -> StepOutput:
    return StepOutput(content=" ".join(str(step.get_step_content(name)) for name in ("Sales", "Orders")))


def tidy(step: StepInput) -> StepOutput:
    return StepOutput(content=" ".join(str(step.previous_step_content).split()))


def publish(step: StepInput) -> StepOutput:
    return StepOutput(content=f"Published: {step.previous_step_content}")


def weekly_report(db: SqliteDb, researcher: Agent, writer: Agent) -> Workflow:
    return Workflow(
        id="weekly-report",
        name="Weekly report",
        description="Gathers figures, drafts a report and asks you to review it",
        db=db,
        telemetry=False,
        steps=[
            Parallel(Step(name="Sales", agent=researcher), Step(name="Orders", executor=count_orders), name="Gather"),  # type: ignore[arg-type]
            Step(name="Combine", executor=combine),
            Loop(name="Polish", steps=[Step(name="Tidy", executor=tidy)], max_iterations=2),
            Step(
                name="Draft",
                agent=writer,
                human_review=HumanReview(
                    requires_output_review=True,
                    output_review_message="Is this draft good to go?",
                    on_reject=OnReject.cancel,
                ),
            ),
            Condition(
                name="Has text",
                evaluator=lambda step: bool(step.previous_step_content),
                steps=[Step(name="Publish", executor=publish)],
            ),
        ],
    )
