"""Reports that earlier releases wrote still render, and replay the very schedule (data/README.md)."""
import json
import lzma
import shutil

import jsonschema
import pytest
from driving import ROOT

from aislinn import page, program, report, sarif, xml_report

DATA = ROOT / "tests" / "data"
EDITION_1 = DATA / "edition-1"
SCHEMA = json.loads((ROOT / "docs" / "report.schema.json").read_text())
each_report = pytest.mark.parametrize("path", [DATA / "format-1.json", *sorted(DATA.glob("edition-*/*.json*"))],
                                      ids=lambda path: f"{path.parent.name}-{path.name.partition('.')[0]}")


def read(path):
    return json.loads(lzma.decompress(path.read_bytes()) if path.suffix == ".xz" else path.read_bytes())


def move_here(path, folder):
    """Copies a report and what it needs into the folder."""
    document = read(path)
    executable = shutil.copy(next(DATA.rglob(document["program"]["path"].rpartition("/")[2])), folder)
    shutil.copy(EDITION_1 / "input", folder)
    document["program"]["path"], document["run"]["folder"] = executable, str(folder)
    if path.name == "format-1.json":
        document["run"]["sha256"] = program.fingerprint(executable)
    (folder / "report.json").write_text(json.dumps(document))
    return document


@each_report
def test_it_renders(path):
    document = read(path)
    jsonschema.validate(document, SCHEMA)
    loaded = report.from_json(document)
    for render in (page.Page().render, xml_report.render, sarif.render):
        assert loaded.findings[0].key.encode() in render(loaded)


@each_report
def test_it_replays_the_very_schedule(aislinn, tmp_path, path):
    finding = move_here(path, tmp_path)["findings"][0]
    rank = finding["locations"][0]["rank"]
    [printed] = (output["text"] for output in finding["output"]
                 if (output["rank"], output["stream"]) == (rank, "stdout"))
    result = aislinn("--replay", "report.json")
    assert result.stdout == printed, result.stderr
    assert (result.status == 134) == (finding["class"] == "crash") and "Replaying" in result.stderr, result.stderr
    assert "WARNING" not in result.stderr


def test_another_choice_is_noticed(aislinn, tmp_path):
    document = move_here(EDITION_1 / "warning.json", tmp_path)
    document["findings"][0]["schedule"]["moves"][2] = 0
    (tmp_path / "report.json").write_text(json.dumps(document))
    aislinn("--replay", "report.json").assert_refused("does not recur")


@pytest.mark.parametrize("scenario", ["waitsome", "early_put", "livelock"])
def test_an_old_executable_is_still_checked(aislinn, tmp_path, scenario):
    old = move_here(EDITION_1 / f"{scenario}.json", tmp_path)
    new = aislinn(*old["run"]["options"], "choices", scenario).report
    assert [(finding["key"], finding["locations"][0]["line"]) for finding in new["findings"]] == [
        (finding["key"], finding["locations"][0]["line"]) for finding in old["findings"]]
