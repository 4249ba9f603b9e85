"""The agent that a plan means."""

import math

from levelsense.errors import ArgumentError
from levelsense.evaluation.agents.command import CommandAgent
from levelsense.evaluation.agents.ending import Answerer
from levelsense.evaluation.agents.model import ModelAgent
from levelsense.evaluation.agents.rules import Reference, Router
from levelsense.evaluation.plan import Plan


def settled(plan: Plan) -> Plan:
    """With its agent named. Refuses options that would be ignored."""
    agent = plan.agent or ("command" if plan.command is not None else "router")
    if (agent == "command") != (plan.command is not None):
        raise ArgumentError("--command goes with --agent command; give both, or only --command")
    if agent in ("router", "reference") and plan.server != "full":
        raise ArgumentError(
            f"the {agent} calls every tool, and so has no --server {plan.server}; "
            "give --agent model or --command"
        )
    if math.isnan(plan.timeout + plan.patience):
        raise ArgumentError("--timeout and --patience are seconds; give a number")
    if plan.banks and plan.kits:
        raise ArgumentError("--kits is for a generated bank; leave it out, or leave --bank out")
    return plan._replace(agent=agent)


def answerer_for(plan: Plan) -> Answerer:
    if plan.command is not None:
        return CommandAgent(plan.command)
    if plan.agent == "model":
        return ModelAgent(plan.patience)
    return Reference() if plan.agent == "reference" else Router()
