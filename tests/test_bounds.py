"""What a rank says it has assumed or skipped reaches the report, the console and the page."""
import json

import jsonschema
from driving import PROTOCOL, ROOT


def test_repeats_count_once_and_the_line_is_short(aislinn, build, tmp_path):
    note = """guest_site(NULL, 0), guest_record(RECORD_BOUND, (struct guest_field[]){{&head, 4}, {"%s", 1}}, 2);"""
    program = build("struct bound_head head = {BOUND_UNFINISHED};\n" + "".join(
        f"for (int i = 0; i < 9; i++) {note % name}\n" for name in "ababa"), *PROTOCOL)
    result = aislinn("-p=2", "--report-type=json+html", program)
    jsonschema.validate(result.report, json.loads((ROOT / "docs" / "report.schema.json").read_text()))
    [bound] = result.report["bounds"]
    assert result.status == 0
    assert (bound["kind"], bound["count"], bound["subjects"]) == ("platform/unfinished", 5, ["a", "b"])
    line = "its end: a and b (5 places, at program.c:12, program.c:13, program.c:14 and 2 more)."
    assert line in result.stderr and line in (tmp_path / "report.html").read_text()


def test_a_program_that_touches_nothing_has_no_bound(aislinn, build):
    assert aislinn("-p=2", "--report-type=json", build("MPI_Barrier(MPI_COMM_WORLD);")).report["bounds"] == []
