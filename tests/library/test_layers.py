"""The library's modules depend on each other one way, by their includes and by the symbols that they link to.

The generated header declares every implementation, so includes alone would not show a call that leads upwards.
"""
import re
import subprocess
from graphlib import TopologicalSorter

import pytest
from driving import PREFIX, ROOT

SOURCES = ROOT / "src" / "mpi"


def module_of(source):
    return f"{source.parent.name}/{source.stem}"


def symbols(source, which):
    compiled = PREFIX.parent / "library" / source.relative_to(ROOT).with_suffix(".o")
    names = subprocess.run(["nm", "-gj", which, compiled], capture_output=True, text=True, check=True).stdout.split()
    return {name for name in names if not name.startswith("guest_")}


@pytest.fixture(scope="module")
def needs():
    definers = {name: module_of(source) for source in SOURCES.glob("*/*.c")
                for name in symbols(source, "--defined-only")}
    graph = {module_of(source): set() for source in SOURCES.glob("*/*.[ch]")}
    for source in SOURCES.glob("*/*.[ch]"):
        used = set(re.findall(r'#include "mpi/(\w+/\w+)\.h"', source.read_text()))
        if source.suffix == ".c":
            used |= {definers[name] for name in symbols(source, "--undefined-only") if name in definers}
        graph[module_of(source)] |= used - {module_of(source)}
    return graph


def test_a_room_needs_only_those_before_it_in_the_manual(needs):
    rooms = re.findall(r"^\| `(\w+)/` \|", (ROOT / "docs" / "library.md").read_text(), re.MULTILINE)
    assert sorted(rooms) == sorted({module.split("/")[0] for module in needs})
    level = {room: index for index, room in enumerate(rooms)}
    assert [(user, used) for user in needs for used in needs[user]
            if level[used.split("/")[0]] > level[user.split("/")[0]]] == []


def test_no_modules_form_a_cycle(needs):
    order = list(TopologicalSorter(needs).static_order())
    assert order.index("requests/reply") < order.index("requests/launch")
