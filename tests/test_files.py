"""Files beyond the cases: --write-files, HDF5, coverage data, and the replay and the page of their findings."""
import os
import subprocess

import pytest
from driving import CASES, ROOT

WRITER = """
    FILE *file = fopen(rank ? "\\xc3\\xa9 b" : "old", "a");
    fprintf(file, "rank %d", rank);
    fclose(file);
    if (argc > 1) MPI_Recv(NULL, 0, MPI_INT, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
"""


def test_the_files_of_one_schedule_are_written(aislinn, build, tmp_path):
    (tmp_path / "old").write_text("before ")
    result = aislinn("-p=2", "--write-files=out/put", "--report-type=json", build(WRITER))
    assert "2 file(s) of one schedule written into 'out/put'" in result.stderr
    assert result.report["written_files"] == {"folder": "out/put", "files": 2}
    written = {path.name: path.read_text() for path in (tmp_path / "out/put").iterdir()}
    assert written == {"old": "before rank 0", "é b": "rank 1"}
    assert (tmp_path / "old").read_text() == "before "
    again = aislinn("--write-files=out/put", "program")
    assert again.status == 2 and "never overwrites" in again.stderr


def test_no_files_are_written_without_a_complete_schedule(aislinn, build, tmp_path):
    result = aislinn("-p=2", "--write-files=out", build(WRITER), "hang")
    assert result.status == 1 and "no schedule ran to its end" in result.stderr and not os.listdir(tmp_path / "out")


def test_ranks_merge_their_coverage_data(aislinn, build, tmp_path):
    result = aislinn("-p=3", "--write-files=out", build('if (rank) puts("other");', "--coverage"))
    assert result.status == 0 and len(list((tmp_path / "out").rglob("*.gcda"))) == 1
    assert not list(tmp_path.glob("*.gcda"))


def test_hdf5_writes_what_a_real_run_does(aislinn, tmp_path):
    flags = subprocess.check_output(["pkg-config", "--cflags", "--libs", "hdf5-openmpi"], text=True).split()
    subprocess.run(["mpicc.openmpi", "-g", ROOT / "tests/data/squares.c", *flags, "-o", tmp_path / "x"], check=True)
    assert aislinn("-p=2", "--write-files=out", "./x").status == 0
    shown = subprocess.check_output(["h5dump", "out/squares.h5"], cwd=tmp_path, text=True)
    assert "(0): 4, 9" in shown
    faulty = aislinn("-p=2", "--report-type=json", "./x", "only rank 0")
    assert faulty.report["findings"][0]["class"] in ("collective-mismatch", "deadlock")


@pytest.mark.parametrize("case, arguments, rank, key", [
    ("consistency.c", ["read", "sb"], 1, "mpi/io-race/sync"), ("consistency.c", ["other", "-"], 0, "mpi/io-race"),
    ("locks.c", ["shared"], 1, "base/file-race"), ("locks.c", ["held"], 0, "mpi/deadlock")])
def test_a_finding_is_shown_and_replayed(aislinn, build, tmp_path, case, arguments, rank, key):
    checked = aislinn("-p=2", "--report-type=json+html", build(CASES / "io" / case), *arguments)
    finding = checked.report["findings"][0]
    assert finding["key"] == key and finding["name"] in (tmp_path / "report.html").read_text()
    replayed = aislinn("--replay", "report.json", f"--rank={rank}")
    assert replayed.status in (0, 1) and "another way" not in replayed.stderr and "Assertion" not in replayed.stderr
    assert not {"numbers", "digits"} & set(os.listdir(tmp_path))


def test_links_and_copies_are_replayed_up_to_a_real_bus_error(aislinn, build, tmp_path):
    aislinn("--report-type=json", build(CASES / "io/links-and-copies.c"), "past-end")
    replayed = aislinn("--replay", "report.json")
    assert (replayed.status, replayed.stdout) == (135, "abc")
    assert sorted(os.listdir(tmp_path)) == ["program", "report.json"]
