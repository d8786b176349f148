"""The three Fortran bindings as wholes, and programs that mix Fortran with C."""
import re
import subprocess

import pytest
from driving import BIN, PREFIX

# By the standard's chapters 15, 16, 19 and 20.
ONLY_IN_C = r"MPI_T_\w+|\w+_(toint|fromint|c2f|f2c|c2f08|f082c)"
NOT_IN_F08 = r"MPI_(Keyval_\w+|Attr_\w+|Address|Type_(hvector|hindexed|struct|extent|lb|ub)|Errhandler_(create|.et))"


def declared_in_c():
    names = re.findall(r"^\w+ (P?MPI_\w+)\(", (PREFIX / "include" / "mpi.h").read_text(), re.MULTILINE)
    return [name for name in names if not re.fullmatch(f"P?({ONLY_IN_C})", name) and not name.endswith("_c")]


@pytest.mark.parametrize("module", ["mpi", "mpi_f08"])
def test_a_module_has_every_function(build, tmp_path, module):
    names = [name for name in declared_in_c() if module == "mpi" or not re.fullmatch(f"P?{NOT_IN_F08}", name)]
    assert len(names) > 800
    source = tmp_path / "all.f90"
    source.write_text("".join(f"use {module}, only: {name}\n" for name in [*names, "MPI_Sizeof"]) + "end\n")
    build(source)


def test_every_declared_procedure_is_in_the_library():
    texts = [(PREFIX / path).read_text() for path in ("include/mpif.h", "share/fortran/mpi.f90",
                                                      "share/fortran/mpi_f08.f90")]
    concrete = re.sub(r"abstract interface.*?end interface", "", "".join(texts), flags=re.DOTALL)
    declared = re.findall(r"(?:subroutine|function|external|^procedure\(\w+\) ::) (P?MPI_\w+)", concrete, re.MULTILINE)
    symbols = subprocess.run(["nm", "-D", "--defined-only", "-j", PREFIX / "lib" / "libmpi_abi.so.1"],
                             capture_output=True, text=True, check=True).stdout.split()
    assert {"MPI_Send", "PMPI_Send_f08", "MPI_Send_c_f08", "MPI_Alloc_mem_cptr", "MPI_COMM_DUP_FN"} <= set(declared)
    assert {f"{name.lower()}_" for name in declared} - set(symbols) == set()


@pytest.mark.parametrize("suffix", [".f", ".f90"])
def test_the_include_file_is_standard_fortran_in_both_forms(build, tmp_path, suffix):
    source = tmp_path / f"strict{suffix}"
    source.write_text("      implicit none\n      include 'mpif.h'\n      print *, MPI_WTIME()\n      end\n")
    build(source, "-std=f2003", "-Wall", "-Werror")


MIXED_FORTRAN = """\
program mixed
  implicit none
  include 'mpif.h'
  integer :: ierr, key, type, x, status(MPI_STATUS_SIZE), old
  integer(MPI_ADDRESS_KIND) :: value
  logical :: flag
  call MPI_Init(ierr)
  call MPI_Keyval_create(MPI_DUP_FN, MPI_NULL_DELETE_FN, key, 0, ierr)
  call MPI_Attr_put(MPI_COMM_WORLD, key, -17, ierr)
  call MPI_Sendrecv(3, 1, MPI_INTEGER, 0, 9, x, 1, MPI_INTEGER, 0, 9, MPI_COMM_SELF, status, ierr)
  call in_c(MPI_COMM_WORLD, key, status, MPI_STATUS_IGNORE, type)
  call MPI_Comm_get_attr(MPI_COMM_WORLD, key, value, flag, ierr)
  call MPI_Attr_get(MPI_COMM_WORLD, key, old, flag, ierr)
  call MPI_Type_size(type, x, ierr)
  if (value /= 1234 .or. old /= 1234 .or. x /= 12) error stop
  call MPI_Type_free(type, ierr)
  call MPI_Keyval_free(key, ierr)
  call MPI_Finalize(ierr)
end program
"""

MIXED_C = """\
#include <assert.h>
#include <mpi.h>
void in_c_(MPI_Fint *comm, MPI_Fint *key, MPI_Fint *status, MPI_Fint *ignored, MPI_Fint *type) {
  int *value, flag, count;
  MPI_Comm_get_attr(MPI_Comm_f2c(*comm), *key, &value, &flag);
  assert(flag && *value == -17 && ignored == MPI_F_STATUS_IGNORE);
  MPI_Comm_set_attr(MPI_Comm_f2c(*comm), *key, (void *)1234);
  MPI_Status converted;
  MPI_Status_f2c(status, &converted);
  MPI_Get_count(&converted, MPI_INTEGER, &count);
  assert(converted.MPI_TAG == 9 && count == 1);
  MPI_Datatype three;
  MPI_Type_contiguous(3, MPI_INT, &three);
  *type = MPI_Type_c2f(three);
}
"""


def test_handles_statuses_and_attributes_cross_between_the_languages(aislinn, build, tmp_path):
    (tmp_path / "mixed.f90").write_text(MIXED_FORTRAN)
    (tmp_path / "part.c").write_text(MIXED_C)
    subprocess.run([BIN / "aislinn-cc", "-g", "-c", "part.c"], cwd=tmp_path, check=True)
    result = aislinn("-p=2", "--report-type=json", build(tmp_path / "mixed.f90", tmp_path / "part.o"))
    assert (result.status, result.report["findings"]) == (0, [])
