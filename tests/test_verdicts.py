""""No errors found" is earned: not by a failed assertion, a lost report, or a setting that wasn't understood."""
import json
import re
import shutil

import made_reports
import pytest
from driving import PREFIX, PROTOCOL

from aislinn import AislinnError, options
from aislinn.explorer import Explorer


def test_a_failed_assertion_is_an_internal_error_with_its_place(aislinn, build, tmp_path):
    program = build("guest_record(RECORD_BOUND, &(struct guest_field){&(struct bound_head){BOUND_KINDS}, 4}, 1);",
                    *PROTOCOL)
    result = aislinn("--report-type=json+html", program)
    assert (result.status, result.report["verdict"]) == (3, "incomplete") and "No errors" not in result.stderr
    for text in (result.stderr, result.report["reason"], (tmp_path / "report.html").read_text()):
        assert re.search(r"nternal error of the explorer at src/findings/bounds\.c:\d+, in bounds_add", text)


@pytest.mark.parametrize("written, status", [("", 3), ('{"verdict": "o', 3), ('{"findings": []}', 2),
                                             ('{"verdict": "ok", "findings": [], "reason": "stopped"}', 2)])
def test_an_explorer_that_exits_well_without_a_sound_report_is_no_pass(aislinn, build, tmp_path, monkeypatch, written,
                                                                       status):
    program = build("")
    shutil.copytree(PREFIX, tmp_path / "prefix", symlinks=True, ignore=shutil.ignore_patterns("valgrind"))
    (tmp_path / "prefix" / "libexec" / "aislinn-explore").write_text(
        f"#!/usr/bin/python3\nimport json, os, sys\nos.write(json.loads(sys.argv[1])['report_fd'], b{written!r})")
    monkeypatch.setenv("AISLINN_PREFIX", str(tmp_path / "prefix"))
    result = aislinn(program)
    assert result.status == status and "explorer" in result.stderr and "No errors" not in result.stderr


def test_a_stored_pass_with_a_reason_is_refused(aislinn, tmp_path):
    (tmp_path / "bad.json").write_text(json.dumps(made_reports.report(2, reason="the search was interrupted")))
    aislinn("--render", "bad.json").assert_refused("verdict does not agree")


@pytest.mark.parametrize("name, value, problem", [
    ("max_poll", 1, "is unknown"), ("search", "random", "has a bad value"), ("stdout", "stdout", "has a bad value"),
    ("protocol", [9, 1], "has a bad value"), ("ignore", "leak", "has a bad value"), ("strict", 1, "has a bad value"),
    ("max_polls", -1, "has a bad value"), ("workers", None, "is missing")])
def test_the_explorer_refuses_a_setting_that_it_does_not_understand(name, value, problem):
    settings = {key: given for key, given in (options.default_settings() | {name: value}).items() if given is not None}
    with Explorer(settings, ["/bin/true"], {}, []) as explorer:
        with pytest.raises(AislinnError, match=f"'{name}' {problem}"):
            explorer.finish(print)


def test_sets_of_ranks_read_alike_in_a_message_and_on_the_console(aislinn, build):
    result = aislinn("-p=4", "--report-type=json", build("if (rank < 3) MPI_Barrier(MPI_COMM_WORLD);\n"
                                                         "else MPI_Probe(MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, NULL);"))
    [finding] = result.report["findings"]
    assert all("one of ranks 0, 1 and 2" in text for text in (finding["message"], finding["waits"][3]["text"]))
    assert "    ranks 0-2: " in result.stderr
