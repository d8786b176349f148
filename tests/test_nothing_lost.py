"""A check keeps its results in tight surroundings: a full folder, a limit on address space, odd paths."""
import json
import os
import resource

import pytest
from driving import EXAMPLE


def limited(which, size):
    return {"preexec_fn": lambda: resource.setrlimit(which, (size, size))}


def test_a_report_that_cannot_be_written_costs_neither_the_diagnosis_nor_the_other_reports(aislinn, build, tmp_path):
    """A limit on the size of files stands in for a full folder. The explorer's own files would exceed it."""
    aislinn("-p=3", "--report-type=json", build(EXAMPLE))
    result = aislinn("--render", "report.json", "--report-type=html+sarif", **limited(resource.RLIMIT_FSIZE, 10_000))
    assert result.status == 2 and "average.c:26: error: Assertion failed" in result.stderr
    assert result.stderr.splitlines()[-1].startswith("==AN== ERROR: cannot write 'report.html'")
    assert "Report written into 'report.sarif'" in result.stderr and not list(tmp_path.glob("*report.html*"))


def test_the_diagnosis_of_a_check_comes_before_a_failure_to_write(aislinn, build, tmp_path):
    (tmp_path / "stdout-1-0").mkdir()
    result = aislinn("-p=2", "--stdout-write=1", build('puts("x"); malloc(9);'))
    assert result.status == 2 and "warning: Memory leak" in result.stderr and (tmp_path / "report.html").exists()
    assert result.stderr.splitlines()[-1].startswith("==AN== ERROR: cannot write 'stdout-1-0'")


@pytest.mark.parametrize("kilobytes, workers", [(16_000_000, 1), (5_000_000, 3)])
def test_under_a_limit_on_address_space(aislinn, build, kilobytes, workers):
    limit = limited(resource.RLIMIT_AS, kilobytes << 10)
    program = build("""
        static char table[1 << 25];
        int *numbers = calloc(1 << 22, sizeof *numbers);
        table[rank] = dlopen("libm.so.6", RTLD_NOW) != NULL;
        MPI_Bcast(numbers, 1 << 18, MPI_INT, 0, MPI_COMM_WORLD);
        numbers[(1 << 22) - !rank] = table[rank];
        free(numbers);""", "-includedlfcn.h")
    checked = aislinn("-p=2", f"--workers={workers}", "--report-type=json", program, **limit)
    assert [finding["key"] for finding in checked.report["findings"]] == ["mem/invalid-write"]
    assert "signal 11" in aislinn("--replay", "report.json", **limit).stderr


def test_other_platforms_are_tried_under_such_a_limit_and_a_heap_beyond_it_says_why(aislinn, build):
    limit = limited(resource.RLIMIT_AS, 16_000_000 << 10)
    unwritten = aislinn(build("int *never = malloc(4); if (!*never) abort(); free(never);"), **limit)
    assert "[mem/uninitialized" in unwritten.stderr
    result = aislinn("--report-type=json", build("free(malloc(3UL << 30));"), **limit)
    assert result.status == 3 and "ulimit -v" in result.report["reason"]


@pytest.mark.parametrize("folder", ["N=64", "é `touch ran`|$(touch ran)'\"*"])
def test_paths_and_arguments_stay_text_on_the_way_to_gdb(aislinn, build, tmp_path, folder):
    (tmp_path / folder).mkdir()
    program = build('for (int i = 1; i < argc; i++) printf("[%s]", argv[i]);\nputs(getenv("SHELL"));\nabort();',
                    name=f"{folder}/program")
    arguments, surroundings = ["A=1", "", "$(touch ran) 'b\nc"], {"env": os.environ | {"SHELL": "/bin/false"}}
    aislinn("--report-type=json", program, *arguments, **surroundings)
    session = aislinn("--replay", "report.json", "--gdb", input="print size\n", **surroundings)
    assert "".join(f"[{word}]" for word in arguments) + "/bin/false" in session.stdout and "$1 = 1" in session.stdout
    assert not (tmp_path / "ran").exists()


def test_sarif_names_a_finding_once_and_keeps_its_fingerprint_when_lines_move(aislinn, build, tmp_path):
    def results(folder, body):
        (tmp_path / folder).mkdir()
        aislinn("--report-type=sarif", build(body, name=f"{folder}/x"), cwd=tmp_path / folder)
        return json.loads((tmp_path / folder / "report.sarif").read_text())["runs"][0]["results"]

    def fingerprints(found):
        found.sort(key=lambda result: result["locations"][0]["physicalLocation"]["region"]["startLine"])
        return [result["partialFingerprints"]["aislinnFinding/v1"] for result in found]

    leaks = "malloc(1);\nmalloc(1);\nmalloc(2);\n"
    before, after = results("a", leaks), results("b", "size++;\n\n" + leaks.replace("(2", "( 2"))
    assert fingerprints(before) == fingerprints(after) and len(set(fingerprints(before))) == 3
    [assertion] = results("c", "assert(size > 1);")
    assert assertion["message"]["text"].count("Assertion failed") == 1
