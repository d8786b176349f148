"""One worker gets short steps in batches. Several workers get none, and must come to the same result."""
import pytest
from driving import compile_program

_PROGRAM = """\
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
static char large[1 << 20];
static volatile long sum;
int main(int argc, char **argv) {
  int rank;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  for (int round = 0; round < 100; round++) {
    MPI_Barrier(MPI_COMM_WORLD);
    sum += round * rank;
    if (round == 50) { BODY; }
  }
  printf("%ld %d\\n", sum, large[9]);
  MPI_Finalize();
}
"""


@pytest.mark.parametrize("body, verdict", [
    ("if (rank == 1) for (int i = 0; i < 3000000; i++) sum += sum % 3 ? i : 1", "ok"),
    ("large[9] = rank + 1; MPI_Bcast(large, sizeof large, MPI_CHAR, 0, MPI_COMM_WORLD)", "ok"),
    ("large[9] = rank + 1; MPI_Bcast(large, sizeof large, MPI_CHAR, 2, MPI_COMM_WORLD)", "ok"),
    ("if (rank == 2) abort()", "error"),
    ("if (rank == 0) abort(); else for (int i = 0; i < 3000000; i++) sum += sum % 3 ? i : 1", "error"),
], ids=["long step", "large first step", "large last step", "late error", "long steps behind an error"])
def test_a_step_that_does_not_fit_its_batch(verify, tmp_path, body, verdict):
    source = tmp_path / "rounds.c"
    source.write_text(_PROGRAM.replace("BODY", body))
    program = compile_program(source, tmp_path / "rounds")
    reports = [verify("-p3", option, program)
               for option in ("--workers=1", "--self-check", "--workers=3")]
    results = [(report.verdict, report.stats.states, [output.samples for output in report.outputs])
               for report in reports]
    assert results[0][0] == verdict and results[0] == results[1] == results[2]
