"""A search that is stopped and resumed ends as one that ran through, and a checkpoint of another check is refused."""
import json
import os
import signal
import subprocess
import zipfile

import pytest
from driving import BIN, ROOT

ORDERS = """
    int order = 0, limit = 0, value;
    FILE *input = fopen("input", "r");
    assert(fscanf(input, "%d", &limit) == 1);
    fclose(input);
    if (rank) MPI_Send(&rank, 1, MPI_INT, 0, 0, MPI_COMM_WORLD);
    for (int i = 1; !rank && i < size; i++) {
      MPI_Recv(&value, 1, MPI_INT, MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
      order = 10 * order + value;
    }
    printf("%d %s", order, getenv("NOTE"));
    assert(order != limit);"""
CHECK = ["-p=7", "--platforms=first", "--report-type=json"]


@pytest.fixture
def stopped(aislinn, build, tmp_path):
    """Leaves `program`, and the checkpoint `saved` of most of its search."""
    (tmp_path / "input").write_text("-1")
    result = aislinn(*CHECK, "--max-states=900", "--checkpoint=saved", build(ORDERS), env=os.environ | {"NOTE": "é"})
    assert result.status == 3 and "Checkpoint written into 'saved'" in result.stderr
    return result


def rewrite(path, **changes):
    with zipfile.ZipFile(path) as archive:
        head, journal = json.loads(archive.read("checkpoint.json")), archive.read("journal")
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("checkpoint.json", json.dumps(head | changes))
        archive.writestr("journal", journal[:-5])


@pytest.mark.parametrize("workers", ["1", "2", "auto"])
def test_a_resumed_search_runs_only_what_is_left(aislinn, stopped, workers):
    whole = aislinn(*CHECK, "program", env=os.environ | {"NOTE": "é"}).report
    resumed = aislinn(*CHECK, f"--workers={workers}", "--resume=saved", "program").report
    assert resumed["verdict"] == "ok" and resumed["outputs"] == whole["outputs"] and whole["outputs"][0]["count"] == 720
    assert resumed["stats"]["states"] == whole["stats"]["states"]
    assert resumed["stats"]["steps_run"] < whole["stats"]["steps_run"] - 1000


def test_an_error_after_several_stops_replays(aislinn, build, tmp_path):
    (tmp_path / "input").write_text("536142")
    program, statuses = build(ORDERS), []
    for limit in (100, 300, 5000):
        statuses.append(aislinn(*CHECK, f"--max-states={limit}", "--checkpoint=saved",
                                *["--resume=saved"] * bool(statuses), program).status)
    assert statuses == [3, 3, 1] and aislinn("--replay", "report.json").status == 134


def test_sigterm_saves_the_search_and_catching_up_takes_none_of_the_limit(aislinn, build, tmp_path):
    (tmp_path / "input").write_text("-1")
    command = ["-p=12", "--report-type=json", "--stdout=print", "--checkpoint=saved", build(ORDERS)]
    with subprocess.Popen([BIN / "aislinn", *command], cwd=tmp_path, stdout=subprocess.PIPE) as process:
        assert process.stdout.read(2000)
        process.send_signal(signal.SIGTERM)
        process.communicate()
    assert process.returncode == 3 and (tmp_path / "saved").stat().st_mode & 0o077 == 0
    before = json.loads((tmp_path / "report.json").read_text())["stats"]["states"]
    resumed = aislinn("--resume=saved", f"--max-states={before}", "--time-limit=0.001", *command[:-2], command[-1])
    assert resumed.status == 3 and resumed.report["stats"]["states"] >= before - 12


@pytest.mark.parametrize("arguments, cause", [
    (["-p=6", "program"], "'ranks' is 7, and not 6"), (["-S", "eager", "program"], "'protocol'"),
    (["program", "more"], "another list of arguments")])
def test_other_settings_are_refused(aislinn, stopped, arguments, cause):
    aislinn(*CHECK, "--resume=saved", *arguments).assert_refused("cannot resume 'saved'", cause)


def test_another_executable_or_input_is_refused_and_nothing_is_lost(aislinn, build, stopped, tmp_path):
    saved = (tmp_path / "saved").read_bytes()
    (tmp_path / "input").write_text("-2")
    aislinn(*CHECK, "--resume=saved", "--checkpoint=saved", "program").assert_refused("input has changed")
    aislinn(*CHECK, "--resume=saved", "--checkpoint=saved", build(ORDERS + "rank++;")).assert_refused("executable")
    assert (tmp_path / "saved").read_bytes() == saved


def test_a_changed_library_is_refused(aislinn, build, tmp_path):
    def make_library(value):
        (tmp_path / "part.c").write_text(f"int part(void) {{ return {value}; }}")
        subprocess.run(["gcc", "-shared", "-fPIC", "part.c", "-o", "libpart.so"], cwd=tmp_path, check=True)
    make_library(1)
    (tmp_path / "input").write_text("-1")
    program = build("int part(void); assert(part());" + ORDERS, f"-L{tmp_path}", "-lpart", f"-Wl,-rpath,{tmp_path}")
    assert aislinn(*CHECK, "--max-states=50", "--checkpoint=saved", program).status == 3
    make_library(2)
    aislinn(*CHECK, "--resume=saved", program).assert_refused("libpart.so' has changed")


def test_a_damaged_or_newer_checkpoint_is_refused(aislinn, stopped, tmp_path):
    path = tmp_path / "saved"
    whole = path.read_bytes()
    middle = len(whole) // 2
    for content in (b"", whole[:-30], whole[:middle] + bytes([whole[middle] ^ 1]) + whole[middle + 1:]):
        path.write_bytes(content)
        aislinn(*CHECK, "--resume=saved", "program").assert_refused("damaged")
    path.write_bytes(whole)
    rewrite(path, format=2)
    aislinn(*CHECK, "--resume=saved", "program").assert_refused("newer Aislinn")
    aislinn(*CHECK, "--resume=missing", "program").assert_refused("missing", "No such file")


def test_a_journal_may_end_within_an_entry(aislinn, stopped, tmp_path):
    rewrite(tmp_path / "saved")
    assert aislinn(*CHECK, "--resume=saved", "program").report["outputs"][0]["count"] == 720


def test_a_small_search_of_another_build_starts_anew(aislinn, stopped, tmp_path):
    rewrite(tmp_path / "saved", build="another")
    result = aislinn(*CHECK, "--resume=saved", "program")
    assert result.status == 0 and "starts anew" in result.stderr and result.report["outputs"][0]["count"] == 720


@pytest.fixture
def resume_stored(aislinn, stopped, tmp_path):
    """The fixture gets this test's executable and folder, which no stored file could have."""
    folder = ROOT / "tests/data/checkpoint-1"
    with zipfile.ZipFile(tmp_path / "saved") as archive:
        own = json.loads(archive.read("checkpoint.json"))["check"]
    head = json.loads((folder / "checkpoint.json").read_text())
    head["check"] = own | {"settings": head["check"]["settings"]}
    with zipfile.ZipFile(tmp_path / "stored", "w") as archive:
        archive.writestr("checkpoint.json", json.dumps(head | {"build": "earlier"}))
        archive.write(folder / "open-work-0", "open-work-0")
        for name in ("journal", "inputs", "frontier-0"):
            archive.writestr(name, "only for the build that wrote it")

    def run(failing_order, *options):
        (tmp_path / "input").write_text(failing_order)
        result = aislinn(*CHECK, "-p=9", "--resume=stored", *options, "program")
        assert "goes on with its open work" in result.stderr
        return result
    return run


def test_a_stored_checkpoint_goes_on_with_its_open_work_first(aislinn, resume_stored):
    """The first order was visited when it was written, and the second was open."""
    visited, unvisited, limit = "23758164", "75382641", "--max-states=22000"
    assert resume_stored(visited, limit).status == 3
    assert aislinn(*CHECK, "-p=9", limit, "program").status == 1
    assert resume_stored(unvisited, limit).status == 1 and aislinn("--replay", "report.json").status == 134
    assert aislinn(*CHECK, "-p=9", limit, "program").status == 3


def test_a_stored_checkpoint_ends_as_a_whole_search_and_keeps_its_open_work(resume_stored, tmp_path):
    assert resume_stored("-1", "--max-states=50", "--checkpoint=saved").status == 3
    with zipfile.ZipFile(tmp_path / "saved") as archive:
        assert archive.read("open-work-0") == (ROOT / "tests/data/checkpoint-1/open-work-0").read_bytes()
    report = resume_stored("-1", "--workers=2").report
    assert report["verdict"] == "ok" and report["outputs"][0]["count"] == 40320
