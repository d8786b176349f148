"""The manual agrees with the product: each finding's example has that finding and its fix has none."""
import json
import re
import shlex
import subprocess

import pytest
from driving import PREFIX, ROOT

from aislinn import options

DOCS = ROOT / "docs"
ENTRY = re.compile(r"^## (?P<name>.+)\n\n`(?P<key>.+)` · (?P<class>.+) · (?P<severity>.+)\n\n"
                   r"(?P<text>(?:.+\n)+)\n```diff\n(?P<code>(?:[-+ ].*\n)+)```", re.MULTILINE)
ENTRIES = [entry for page in sorted(DOCS.glob("findings/*.md")) for entry in ENTRY.finditer(page.read_text())]
VARIABLES, WINDOW, FILE, SHARED = re.findall(r"```c\n(.*?)```", (DOCS / "findings.md").read_text(), re.DOTALL)
INCLUDES = "".join(f"#include <{name}.h>\n" for name in ("assert", "mpi", "omp", "stdio", "stdlib"))


def is_fortran(code):
    return re.search(r"^.\s*end program\b", code, re.MULTILINE)


def program_text(code, left_out):
    lines = [line[1:] for line in code.splitlines(keepends=True) if not line.startswith(left_out)]
    if is_fortran(code) or "mpi4py" in code:
        return "".join(lines)
    if "int main(" in code:
        return INCLUDES + "".join(lines)
    outside = "".join(line for line in lines if line.startswith("static "))
    body = "".join(line for line in lines if not line.startswith("static "))
    if re.search(r"\bwin\b", code):
        body = f"{WINDOW}{body}MPI_Win_free(&win);\n"
    if re.search(r"MPI_File_\w+\(file\b", code):
        body = f"{FILE}{body}MPI_File_close(&file);\n"
    if re.search(r"\*shared\b", code):
        body = f"{SHARED}{body}MPI_Win_free(&shared_window);\n"
    start = "MPI_Init_thread(0, 0, MPI_THREAD_MULTIPLE, &(int){0})" if "#pragma omp" in code else "MPI_Init(0, 0)"
    return f"{INCLUDES}{outside}int main(void) {{\n{start};\n{VARIABLES}{body}MPI_Finalize();\n}}\n"


def test_every_finding_has_an_entry():
    table = json.loads(subprocess.check_output([PREFIX / "libexec" / "aislinn-explore", "--findings"]))
    members = ("key", "name", "class", "severity")
    assert sorted(entry.group(*members) for entry in ENTRIES) == sorted(tuple(map(row.get, members)) for row in table)


@pytest.mark.parametrize("entry", ENTRIES, ids=lambda entry: entry["key"])
def test_the_example_has_its_finding_and_the_fix_has_none(build, verify, tmp_path, entry):
    def keys(left_out):
        source = tmp_path / ("example.f90" if is_fortran(entry["code"]) else "example.c")
        source.write_text(program_text(entry["code"], left_out))
        given = shlex.split("".join(re.findall(r"With\s`(-.+)`:$", entry["text"])))
        command = ["/usr/bin/python3", source.rename(tmp_path / "example.py")] if "mpi4py" in entry["code"] else None
        report = verify("-p=2", *given, *command or [build(source, *["-fopenmp"] * ("#pragma omp" in entry["code"]))])
        assert report.verdict != "incomplete"
        return [finding.key for finding in report.findings]
    assert keys(left_out="+")[:1] == [entry["key"]]
    assert keys(left_out="-") == []


def test_every_bound_is_described():
    rows = (ROOT / "src" / "findings" / "bound_kinds.def").read_text()
    table = re.findall(r'^BOUND\(\w+,\s+"(.+?)"', rows, re.MULTILINE)
    assert sorted(re.findall(r"^\| `(.+?)` \|", (DOCS / "bounds.md").read_text(), re.MULTILINE)) == sorted(table)


@pytest.mark.parametrize("page", ["command-line.md", "aislinn.1"])
def test_every_option_is_described(page):
    text = (DOCS / page).read_text().replace("\\-", "-")
    flags = [flag for action in options.make_parser()._actions for flag in action.option_strings]
    assert [flag for flag in flags if not re.search(rf"{flag}\b", text)] == []


def test_the_man_page_is_well_formed():
    assert subprocess.run(["groff", "-man", "-z", "-ww", DOCS / "aislinn.1"], capture_output=True).stderr == b""


def test_links_lead_somewhere():
    links = [page.parent / target for page in [ROOT / "README.md", *DOCS.rglob("*.md")]
             for target in re.findall(r"\]\((?!http)([\w./-]+)(?:#[\w-]+)?\)", page.read_text())]
    assert links and [link for link in links if not link.exists()] == []
