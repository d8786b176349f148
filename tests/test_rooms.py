"""The includes of all C sources against the table of rooms in docs/architecture.md."""
import graphlib
import re

import pytest
from driving import ROOT

ROOTS = [ROOT / "src", ROOT / "valgrind-tool"]
ROW = re.compile(r"^\| \[?`((?:src|valgrind-tool)/[^`]*)`\]?\S* \|(.*)\|.*\|(.*)\|$", re.MULTILINE)


def named(cell):
    return re.findall(r"`([^`]+)`", cell)


def read_table():
    """For each folder, its rooms from the bottom up, and what it may include from outside."""
    rows = ROW.findall((ROOT / "docs" / "architecture.md").read_text())
    return {folder: ([folder + room + "/" for room in named(rooms)], ["src/" + name for name in named(allowed)])
            for folder, rooms, allowed in rows}


def read_includes():
    """Pairs of paths. A header that isn't in the tree is generated, and belongs to the folder that its name says."""
    for root in ROOTS:
        for source in sorted(path for path in root.rglob("*") if path.suffix in (".c", ".h", ".S", ".def")):
            for name in re.findall(r'^#include "(.*)"', source.read_text(), re.MULTILINE):
                header = next((folder / name for folder in (root, *ROOTS, source.parent) if (folder / name).exists()),
                              ROOTS[0] / name)
                yield str(source.relative_to(ROOT)), str(header.resolve().relative_to(ROOT))


def folder_of(path, table):
    return max((folder for folder in table if path.startswith(folder)), key=len)


def level_of(path, table):
    """The files of the folder itself stand above its rooms, unless the table lists them as `.`."""
    folder = folder_of(path, table)
    rooms = [room.removesuffix("./") for room in table[folder][0]]
    place = path[:path.rindex("/") + 1]
    if place == folder and place not in rooms:
        return len(rooms)
    assert place in rooms, f"{path} lies in no room of the table"
    return rooms.index(place)


def is_allowed(source, header, table):
    folder = folder_of(source, table)
    if folder_of(header, table) == folder:
        return level_of(header, table) <= level_of(source, table)
    return any(re.fullmatch(re.escape(name).replace(r"\*", "[^/]*") + "(?<=/).*" * name.endswith("/"), header)
               for name in table[folder][1])


TABLE = read_table()
INCLUDES = list(read_includes())


def test_each_include_is_allowed():
    assert len(INCLUDES) > 1000
    assert [(source, header) for source, header in INCLUDES if not is_allowed(source, header, TABLE)] == []


def test_the_table_names_only_what_exists():
    names = [name for folder, (rooms, allowed) in TABLE.items() for name in (folder, *rooms, *allowed)]
    assert [name for name in names if not any(ROOT.glob(name.removesuffix("./").rstrip("/")))] == []


@pytest.mark.parametrize("unit", [lambda path: folder_of(path, TABLE), lambda path: path.rsplit(".", 1)[0]],
                         ids=["folders", "modules"])
def test_includes_have_no_cycle(unit):
    order = graphlib.TopologicalSorter()
    for source, header in INCLUDES:
        if unit(source) != unit(header):
            order.add(unit(source), unit(header))
    assert list(order.static_order())


@pytest.mark.parametrize("source, header", [
    ("src/model/state/state.c", "src/model/windows/epochs.h"),
    ("src/model/steps/moves.c", "src/ranks/pool.h"),
    ("src/protocol/functions.c", "src/mpi/calls/entry.h"),
    ("src/search/search.c", "src/model/windows/epochs.h"),
    ("src/search/search.c", "src/search/strategies/agenda.h"),
    ("valgrind-tool/step/step.c", "src/ranks/worker.h"),
])
def test_an_arrow_the_wrong_way_is_refused(source, header):
    assert not is_allowed(source, header, TABLE)
