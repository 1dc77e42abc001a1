"""The plan of a bake, as tests/tools/print_plan.c prints it."""

import subprocess
from types import SimpleNamespace

from support import BUILD, write_json


def plan_of(folder, preset, budget=2**40):
    """`ops` are the operations' names, and `passes` maps a pass's line to its own lines by operation."""
    command = [BUILD / "tests/print_plan", write_json(folder / "planned.json", preset), str(budget)]
    *lines, bricks = subprocess.run(command, capture_output=True, text=True, check=True).stdout.splitlines()
    plan = SimpleNamespace(ops=[], passes={}, bricks=int(bricks.split()[1]))
    for line in lines:
        first, rest = line.split(maxsplit=1)
        if first == "op":
            plan.ops.append(rest.split()[1])
        elif first == "pass":
            steps = plan.passes[rest] = {}
        else:
            steps[int(first)] = rest
    return plan
