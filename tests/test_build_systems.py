"""Unchanged CMake, Autoconf and pkg-config builds, pointed at --mpi-prefix."""
import os
import shlex
import shutil
import subprocess

import pytest
from driving import BIN, CASES, EXAMPLE, PREFIX

CMAKE_LISTS = """
cmake_minimum_required(VERSION 3.16)
project(average C CXX)
find_package(MPI REQUIRED)
add_executable(average average.c)
target_link_libraries(average MPI::MPI_C)
add_executable(containers containers.cpp)
target_link_libraries(containers MPI::MPI_CXX)
enable_testing()
foreach(ranks 2 3)
  add_test(NAME on${ranks} COMMAND ${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG} ${ranks} $<TARGET_FILE:average>)
endforeach()
"""
CMAKE_VARIABLES = """
cmake_minimum_required(VERSION 3.16)
project(variables C)
find_package(MPI REQUIRED)
link_libraries(MPI::MPI_C)
add_executable(optimised optimised.c)
add_executable(lifetimes lifetimes.c)
enable_testing()
add_test(NAME type COMMAND ${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG} 2 $<TARGET_FILE:optimised> inlined)
add_test(NAME life COMMAND ${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG} 2 $<TARGET_FILE:lifetimes> helper)
"""
CMAKE_FORTRAN = """
cmake_minimum_required(VERSION 3.16)
project(heat Fortran)
find_package(MPI REQUIRED COMPONENTS Fortran)
if(NOT (MPI_Fortran_HAVE_F77_HEADER AND MPI_Fortran_HAVE_F90_MODULE AND MPI_Fortran_HAVE_F08_MODULE))
  message(FATAL_ERROR "a binding is missing")
endif()
add_executable(heat heat.f90)
target_link_libraries(heat MPI::MPI_Fortran)
enable_testing()
add_test(NAME heat COMMAND ${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG} 3 $<TARGET_FILE:heat>)
"""
CONFIGURE_FORTRAN = """
AC_INIT([heat], [1])
AC_PROG_FC([mpifort])
AC_LANG([Fortran])
AC_FC_SRCEXT([f90])
AC_FC_LIBRARY_LDFLAGS
AC_SEARCH_LIBS([MPI_Init], [mpi], [], [AC_MSG_ERROR([no MPI])])
AC_COMPILE_IFELSE([AC_LANG_PROGRAM([], [include 'mpif.h'])], [], [AC_MSG_ERROR([no mpif.h])])
AC_OUTPUT
"""
CONFIGURE_AC = """
AC_INIT([average], [1])
AM_INIT_AUTOMAKE([foreign])
AC_PROG_CC([mpicc])
AC_CHECK_HEADER([mpi.h], [], [AC_MSG_ERROR([no mpi.h])])
AC_SEARCH_LIBS([MPI_Init], [mpi], [], [AC_MSG_ERROR([no MPI])])
AC_CONFIG_FILES([Makefile])
AC_OUTPUT
"""
MAKEFILE_AM = """
check_PROGRAMS = average
TESTS = average
LOG_COMPILER = mpiexec -n $(RANKS)
"""


@pytest.fixture
def shell(tmp_path):
    """Runs commands with $MPI set to the prefix, of an installation whose path has a space."""
    shutil.copytree(PREFIX, tmp_path / "in stalled", symlinks=True)
    shutil.copy(EXAMPLE, tmp_path)
    environment = os.environ | {"XDG_DATA_HOME": str(tmp_path / "data"), "AISLINN_PREFIX": str(tmp_path / "in stalled"),
                                "MAKEFLAGS": ""}
    environment["MPI"] = subprocess.check_output([BIN / "aislinn", "--mpi-prefix"], env=environment, text=True).strip()
    del environment["AISLINN_PREFIX"]

    def run(script, succeeds=True):
        process = subprocess.run(["sh", "-ec", script], cwd=tmp_path, env=environment, stdin=subprocess.DEVNULL,
                                 stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
        assert (process.returncode == 0) == succeeds, process.stdout
        return process.stdout
    return run


def test_cmake_and_ctest(shell, tmp_path):
    (tmp_path / "CMakeLists.txt").write_text(CMAKE_LISTS)
    shutil.copy(CASES / "memory" / "containers.cpp", tmp_path)
    shell('cmake -B build -DMPI_HOME="$MPI" -DCMAKE_BUILD_TYPE=Debug && cmake --build build')
    shell("ctest --test-dir build --no-tests=error -R on2")
    assert "average.c:26: error" in shell("ctest --test-dir build --output-on-failure -R on3", succeeds=False)


@pytest.mark.parametrize("compiler", ["gcc", "clang"])
def test_the_manuals_cmake_recipe_keeps_the_checks_of_variables(shell, tmp_path, compiler):
    (tmp_path / "CMakeLists.txt").write_text(CMAKE_VARIABLES)
    for name in ("optimised.c", "lifetimes.c"):
        shutil.copy(CASES / "variables" / name, tmp_path)
    shell(f'CC={compiler} cmake -B checked -DMPI_HOME="$MPI" -DCMAKE_BUILD_TYPE=RelWithDebInfo; cmake --build checked')
    printed = shell("ctest --test-dir checked --output-on-failure", succeeds=False)
    assert "[mpi/variable-type]" in printed and "[mem/pending-buffer-lost]" in printed


def test_autoconf(shell, tmp_path):
    (tmp_path / "configure.ac").write_text(CONFIGURE_AC)
    (tmp_path / "Makefile.am").write_text(MAKEFILE_AM)
    shell('PATH="$MPI/bin:$PATH"; autoreconf --install; ./configure; make check RANKS=2')
    shell('PATH="$MPI/bin:$PATH"; make check RANKS=3', succeeds=False)
    assert "Found error" in (tmp_path / "average.log").read_text()


def test_cmake_finds_all_fortran_bindings(shell, tmp_path):
    (tmp_path / "CMakeLists.txt").write_text(CMAKE_FORTRAN)
    shutil.copy(EXAMPLE.with_name("heat.f90"), tmp_path)
    shell('cmake -B build -DMPI_HOME="$MPI" -DCMAKE_BUILD_TYPE=RelWithDebInfo && cmake --build build')
    assert "[base/error-stop]" in shell("ctest --test-dir build --output-on-failure", succeeds=False)


def test_autoconf_for_fortran(shell, tmp_path):
    (tmp_path / "configure.ac").write_text(CONFIGURE_FORTRAN)
    assert "-lmpi_abi" in shell('PATH="$MPI/bin:$PATH"; autoreconf --install; ./configure')


def test_pkg_config_and_mpiexec(shell, tmp_path):
    flags = shlex.split(shell('PKG_CONFIG_PATH="$MPI/lib/pkgconfig" pkg-config --cflags --libs mpi-c'))
    shell(shlex.join(["gcc", "average.c", "-o", "average", *flags]))
    assert "rank 1: average 0.5\n" in shell('"$MPI/bin/mpirun" --oversubscribe -S eager -np 2 --bind-to none ./average')
    assert not (tmp_path / "report.html").exists()
    shell('AISLINN_OPTIONS="--report-type=html --error-exitcode=0" "$MPI/bin/mpiexec" -n 3 ./average')
    assert (tmp_path / "report.html").exists()
    assert "several programs" in shell('"$MPI/bin/mpiexec" -n 1 ./average : -n 1 ./average', succeeds=False)


def test_the_compilers_answer_as_mpi_compilers_do(shell):
    assert shell('"$MPI/bin/mpicc" -c average.c -Werror && "$MPI/bin/mpicc" average.o -o average') == ""
    assert "gcc version" in shell('"$MPI/bin/mpicxx" -v')
    shell('eval "$("$MPI/bin/mpicc" -show average.c -o shown)"; "$MPI/bin/mpiexec" -n 2 ./shown')
    assert "-lmpi_abi" not in shell('"$MPI/bin/mpicc" --showme:compile')
