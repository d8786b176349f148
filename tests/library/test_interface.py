"""What the library exports, and what the manual lists of that."""
import re
import subprocess

from driving import PREFIX, ROOT


def test_every_declared_function_links_under_both_names():
    declared = set(re.findall(r"^\w+ (P?MPI_\w+)\(", (PREFIX / "include" / "mpi.h").read_text(), re.MULTILINE))
    symbols = subprocess.run(["nm", "-D", "--defined-only", "-j", PREFIX / "lib" / "libmpi_abi.so.1"],
                             capture_output=True, text=True, check=True).stdout.split()
    assert {symbol for symbol in symbols if symbol.startswith(("MPI_", "PMPI_"))} == declared
    assert {"MPI_Send", "PMPI_Send", "MPI_Allreduce_init_c", "PMPI_File_open"} <= declared


def test_the_manual_lists_the_table(tmp_path):
    page = tmp_path / "functions.md"
    subprocess.run(["/usr/bin/python3", "-B", ROOT / "src/mpi/bindings/generator/generate.py", page], check=True)
    assert page.read_text() == (ROOT / "docs" / "functions.md").read_text()
