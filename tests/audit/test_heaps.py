"""Many copies in one place, and copies in a wide world."""

import numpy as np
import pytest


def found(builder):
    return {each["kind"]: set(each["objects"]) for each in builder.open().audit().findings}


@pytest.mark.parametrize(("height", "kinds"), [(0, ["duplicate"]), (2, ["duplicate", "floating"])])
def test_every_copy_in_a_heap_shares_its_faults(builder, height, kinds):
    builder.put("Floor", (0, 0, -0.2), (10, 10, 0.2))
    mesh, names = builder.cuboid(), {f"Crate_{index}" for index in range(40)}
    for name in sorted(names):
        builder.node(name, mesh, at=(0, 0, height))
    assert found(builder) == dict.fromkeys(kinds, names)


def test_copies_are_found_wherever_they_lie(builder):
    builder.put("Floor", (0, 40, -0.2), (40, 100, 0.2))
    mesh, names = builder.cuboid(), set()
    builder.node("Crate_First", mesh)
    for index, y in enumerate(np.arange(2, 80, 2.0)):  # some lie across any round line
        for side in -1, 1:
            names.add(name := f"Crate_{index}_{side + 1}")
            builder.node(name, mesh, at=(index % 5 * 3, y + side * 0.002, 0))
    findings = builder.open().audit(checks="duplicate").findings
    assert {name for each in findings for name in each["objects"]} == names
