"""report.json and its schema, --render, report.xml, report.sarif and aislinn.verify."""
import dataclasses
import json
import os
import shutil
from xml.etree import ElementTree

import jsonschema
import made_reports
import pytest
from driving import CASES, EXAMPLE, ROOT
from hypothesis import given, settings, strategies

import aislinn as package
from aislinn import files, memory, report, text, words

SCHEMA = json.loads((ROOT / "docs" / "report.schema.json").read_text())
STORED = ROOT / "tests" / "data" / "format-1.json"


@pytest.mark.parametrize("case, options", [
    ("core/ring.c", ["--profile"]), ("core/wildcard-deadlock.c", []), ("core/reduce-op-mismatch.c", []),
    ("core/arrival-orders.c", ["--max-states=1"]), ("p2p/endless-token.c", []), ("field/window-init-race.bug.c", []),
])
def test_reports_follow_the_schema_and_render_again_alike(aislinn, build, tmp_path, case, options):
    result = aislinn("-p=3", "--report-type=json+html+xml+sarif", *options, build(CASES / case))
    jsonschema.validate(result.report, SCHEMA)
    assert aislinn("--render", "report.json", "--report-type=html+xml+sarif", "--report-dir=again").status == 0
    for name in ("report.html", "report.xml", "report.sarif"):
        assert (tmp_path / "again" / name).read_bytes() == (tmp_path / name).read_bytes()


def test_the_schema_and_the_typed_report_have_the_same_members():
    for kind in filter(dataclasses.is_dataclass, vars(report).values()):
        described = SCHEMA if kind is report.Report else SCHEMA["$defs"][kind.__name__]
        members = {field.name.rstrip("_") for field in dataclasses.fields(kind)}
        assert set(described["properties"]) - {"format"} == members


def test_a_stored_report_of_format_1_still_opens(aislinn, tmp_path):
    jsonschema.validate(json.loads(STORED.read_text()), SCHEMA)
    result = aislinn("--render", STORED, "--report-type=html+xml+sarif")
    assert result.status == 0 and "assert(sum / count == 0.5);" in result.stderr
    assert "wildcard receive" in (tmp_path / "report.html").read_text()


@pytest.mark.parametrize("damage, cause", [
    (lambda whole: whole[:len(whole) // 2], "is damaged"),
    (lambda whole: "", "is damaged"),
    (lambda whole: "[" * 100_000, "is damaged"),
    (lambda whole: "[1]", "not a report"),
    (lambda whole: whole.replace('"format": 1', '"format": 2'), "has format 2"),
    (lambda whole: whole.replace('"verdict": "error"', '"verdict": "ok"'), "verdict does not agree"),
    (lambda whole: whole.replace('"key"', '"clef"'), "findings[0] lacks 'key'"),
    (lambda whole: whole.replace('"id": 1,', '"id": "1",'), "findings[0].trace[1].id is not a whole number"),
    (lambda whole: whole.replace('"stack": 1', '"stack": 9'), "stack 9"),
    (lambda whole: whole.replace('"rank": 1', '"rank": 7'), "rank 7"),
    (lambda whole: whole.replace('"call", "rank": 1,', '"call",'), "no rank"),
])
@pytest.mark.parametrize("command", ["--render", "--replay"])
def test_a_damaged_report_is_refused_with_the_cause(aislinn, tmp_path, damage, cause, command):
    (tmp_path / "bad.json").write_text(damage(json.dumps(made_reports.ring_deadlock(2, 5))))
    aislinn(command, "bad.json").assert_refused("bad.json", cause)


def test_a_failed_write_leaves_the_old_file(tmp_path):
    files.write(str(tmp_path / "report"), b"old")
    with pytest.raises(package.AislinnError), files.replacing(str(tmp_path / "report")) as file:
        file.write(b"half")
        raise OSError(28, "No space left on device")
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"old"]


def test_xml_of_a_clean_run(aislinn, build, tmp_path):
    aislinn("-p=2", "--report-type=xml", "--stdout-write=all", "--profile",
            build('MPI_Sendrecv_replace(&size, 1, MPI_INT, !rank, 0, !rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);\n'
                  'printf("<%d>\\1", rank);'))
    root = ElementTree.parse(tmp_path / "report.xml").getroot()
    assert [child.tag for child in root] == ["program", "analysis", "streams", "profile"]
    assert [child.tag for child in root.find("analysis")] == [
        "stdout-outputs", "stderr-outputs", "deterministic-non-freed-memory", "message-sizes", "init-time",
        "execution-time", "nodes", "mpi_calls", "full-statespace", "speed"]
    expected = {"program/processes": "2", "analysis/stdout-outputs": "1,1", "analysis/message-sizes": "[4]",
                "analysis/full-statespace": "True", "analysis/deterministic-non-freed-memory": "0",
                "streams/stream[@name='<stdout>']/process[@pid='1']/output": "<1>\\x01"}
    assert {path: root.findtext(path) for path in expected} == expected
    assert root.findtext("analysis/execution-time").startswith("0:00:")
    assert [child.tag for child in root.find("profile/instructions")] == ["process0", "process1", "global"]


@pytest.mark.parametrize("body, attributes", [
    ("MPI_Ssend(&rank, 1, MPI_INT, !rank, 0, MPI_COMM_WORLD);", {"key": "mpi/deadlock", "active_pids": "[0, 1]"}),
    ("MPI_Finalize(); return 7 * rank;", {"key": "base/exitcode", "exitcode": "7", "pid": "1"}),
    ("if (rank) MPI_Send(&rank, 1, MPI_INT, 5, 0, MPI_COMM_WORLD);", {"value": "5", "arg_position": "4", "pid": "1"}),
])
def test_xml_of_an_error(aislinn, build, tmp_path, body, attributes):
    aislinn("-p=2", "--report-type=xml", build(body))
    _, _, error, events = ElementTree.parse(tmp_path / "report.xml").getroot()
    assert {name: error.get(name) for name in attributes} == attributes
    assert events.tag == "events" and all(set(event.attrib) == {"name", "pid"} for event in events) and len(events)


def test_sarif(aislinn, build, tmp_path):
    """SARIF_SCHEMA can name a copy of the OASIS schema, against which the file is then validated too."""
    aislinn("-p=3", "--report-type=sarif", build(shutil.copy(EXAMPLE, tmp_path / "é x.c")))
    log = json.loads((tmp_path / "report.sarif").read_text())
    [run] = log["runs"]
    [result] = run["results"]
    assert (log["version"], result["level"]) == ("2.1.0", "error")
    assert run["tool"]["driver"]["rules"][result["ruleIndex"]]["id"] == result["ruleId"]
    assert result["locations"][0]["physicalLocation"] == {
        "artifactLocation": {"uri": "%C3%A9%20x.c", "uriBaseId": "SRCROOT"}, "region": {"startLine": 26}}
    assert "wildcard" in result["codeFlows"][0]["threadFlows"][0]["locations"][-2]["location"]["message"]["text"]
    if "SARIF_SCHEMA" in os.environ:
        with open(os.environ["SARIF_SCHEMA"]) as schema:
            jsonschema.validate(log, json.load(schema))


def test_verify_returns_the_typed_report(build, tmp_path, monkeypatch, capfd):
    monkeypatch.chdir(tmp_path)
    program = build(EXAMPLE)
    assert package.verify(program, ranks=2).ok
    found = package.verify(program, ranks=3)
    assert not found and found.errors[0].class_ == "crash" and found.errors[0].locations[0].line == 26
    assert package.verify(program, ranks=3, max_states=1, send_protocol="eager").verdict == "incomplete"
    assert list(tmp_path.iterdir()) == [program] and capfd.readouterr() == ("", "")
    with pytest.raises(package.AislinnError, match="--no-such-option"):
        package.verify(program, no_such_option=True)


def test_verify_passes_arguments_and_input(build):
    program = build('int read; assert(scanf("%d", &read) == 1 && read == atoi(argv[1]));')
    assert package.verify(program, arguments=[-5], stdin="-5\n")
    assert not package.verify(program, arguments=[-5], stdin="6\n")


@settings(derandomize=True, database=None, deadline=None)
@given(strategies.binary() | strategies.text("a\uf780\uf7ff\x1b").map(str.encode))
def test_any_bytes_survive_a_report(raw):
    assert text.to_bytes(json.loads(json.dumps(text.to_text(raw)))) == raw
    assert "\x1b" not in text.printable(text.to_text(raw))


@pytest.mark.parametrize("ranks, said", [([3], "rank 3"), ([1, 0], "ranks 0 and 1"),
                                         ([0, 2, 4, 5, 6], "ranks 0, 2 and 4-6")])
def test_sets_of_ranks(ranks, said):
    assert words.ranks(ranks) == said


@pytest.mark.parametrize("listed, said", [
    ("0 1 2", "ranks 0, 1 and 2"), ("0 1 2 3 5", "ranks 0-3 and 5"),
    ("0 2 4 6 8 10 12 14 16 18", "ranks 0, 2, 4, 6, 8, 10, 12, 14, 16 and 18")])
def test_sets_of_ranks_in_messages_keep_their_released_wording(listed, said):
    assert words.spell_ranks(f"for \2{listed}\3.") == f"for {said}."


@pytest.mark.parametrize("one, several", [("is here", "are here"), ("joins", "join"), ("accesses it", "access it"),
                                          ("allocated here", "allocated here"), ("MPI_Cas", "MPI_Cas")])
def test_verbs_agree_with_their_ranks(one, several):
    assert (words.of_ranks([2], one), words.of_ranks([0, 1], one)) == (one, several)


@pytest.mark.parametrize("membership, path", [("0::/a/b", "a/memory.max"),
                                              ("3:cpu:/\n4:memory:/a/b", "memory/a/memory.limit_in_bytes")])
def test_the_default_memory_limit_heeds_the_control_group(tmp_path, membership, path):
    (tmp_path / path).parent.mkdir(parents=True)
    (tmp_path / path).write_text("4000\n")
    (tmp_path / "cgroup").write_text(membership)
    assert memory.default_limit(str(tmp_path / "cgroup"), str(tmp_path)) == 3000


def test_calls_are_counted_across_a_gap_and_in_an_unrolled_loop(aislinn, build):
    program = build("""
        #pragma GCC unroll 4
        for (int i = 0; i < 1000 + rank; i++) MPI_Barrier(i < 1000 ? MPI_COMM_WORLD : MPI_COMM_SELF);
        MPI_Comm copy;
        MPI_Comm_dup(MPI_COMM_WORLD, &copy);""", "-O2")
    [warning] = aislinn("-p=2", "--report-type=json", program).report["findings"]
    [gap] = [event for event in warning["trace"] if event["kind"] == "gap"]
    assert gap["count"] + len(warning["trace"]) - 1 == warning["trace"][-1]["id"]
    for rank in (0, 1):
        ordinals = [event["ordinal"] for event in warning["trace"]
                    if event.get("function") == "MPI_Barrier" and event["rank"] == rank]
        [held] = [held["count"] for held in gap["holds"] if rank in held["ranks"]]
        assert (ordinals[0], ordinals[-1], len(ordinals) + held) == (1, 1000 + rank, 1000 + rank)


def test_a_call_of_many_steps_counts_once_also_if_its_beginning_is_left_out(aislinn, build):
    program = build("""
        for (int round = 0; round < 2; round++) {
          for (int i = 0; rank && i < 1000; i++) MPI_Barrier(MPI_COMM_SELF);
          MPI_File file;
          MPI_File_open(MPI_COMM_WORLD, "data", MPI_MODE_CREATE | MPI_MODE_RDWR, MPI_INFO_NULL, &file);
          MPI_File_close(&file);
        }
        MPI_Comm copy;
        MPI_Comm_dup(MPI_COMM_WORLD, &copy);""")
    [warning] = aislinn("-p=2", "--report-type=json", program).report["findings"]
    [holds] = [event["holds"] for event in warning["trace"] if event["kind"] == "gap"]
    for rank in (0, 1):
        ordinals = [event["ordinal"] for event in warning["trace"]
                    if event.get("function") == "MPI_File_open" and event["rank"] == rank]
        assert ordinals[-1] == 2
        assert all(held["count"] == 1 for held in holds if held["function"] == "MPI_File_open")


def test_a_fence_that_completes_accesses_counts_once(aislinn, build):
    program = build("""
        int cell;
        MPI_Win window;
        MPI_Win_create(&cell, sizeof cell, sizeof cell, MPI_INFO_NULL, MPI_COMM_WORLD, &window);
        for (int round = 0; round < 3; round++) {
          MPI_Win_fence(0, window);
          MPI_Put(&rank, 1, MPI_INT, !rank, 0, 1, MPI_INT, window);
        }
        abort();""")
    [error] = aislinn("-p=2", "--report-type=json", program).report["findings"]
    failing = error["locations"][0]["rank"]
    assert [event["ordinal"] for event in error["trace"]
            if event.get("function") == "MPI_Win_fence" and event["rank"] == failing] == [1, 2, 3]
