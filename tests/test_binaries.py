"""How programs that were built for other MPI libraries are loaded, and which are refused."""
import os
import subprocess

import pytest
from driving import BIN, EXAMPLE

SONAMES = {"openmpi": "libmpi.so.40", "mpich": "libmpich.so.12"}
WORK = """#include <assert.h>
#include <mpi.h>
int work(void) {
  int rank, sum;
  MPI_Init(0, 0);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Allreduce(&rank, &sum, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
  BODY;
  return MPI_Finalize();
}
"""
MAIN = "int work(void);\nint main(void) { return work(); }\n"
HOST = """#include <dlfcn.h>
int main(int count, char **paths) {
  int (*work)(void) = 0;
  for (int i = 1; i < count; i++) work = dlsym(dlopen(paths[i], RTLD_NOW), "work");
  return work ? work() : 0;
}
"""
TRAP = "#include <stdlib.h>\n__attribute__((constructor)) void trap(void) { exit(9); }\nint MPI_Init, PMPI_Init;"
either = pytest.mark.parametrize("abi", SONAMES)


def work(body=""):
    return WORK.replace("BODY", body)


@pytest.fixture
def make(tmp_path):
    """Compiles a text; into a library if the name is that of one."""
    def run(compiler, name, text, *flags):
        source = tmp_path / (os.path.basename(name) + (".cpp" if "cxx" in str(compiler) else ".c"))
        source.write_text(text)
        shared = ["-shared", "-fPIC"] * (".so" in name)
        subprocess.run([compiler, "-g", "-w", *shared, source, "-o", name, *flags], check=True, cwd=tmp_path)
        return tmp_path / name
    return run


@either
def test_a_bug_is_found_and_replayed_although_an_rpath_leads_to_the_real_library(aislinn, make, tmp_path, abi):
    make(f"mpicc.{abi}", "x", EXAMPLE.read_text(), f"-Wl,-rpath,{tmp_path},--disable-new-dtags")
    make("gcc", SONAMES[abi], TRAP)
    result = aislinn("-p=3", "--report-type=json", "x")
    assert [finding["key"] for finding in result.report["findings"]] == ["base/assertion"]
    assert result.report["program"]["abi"] == abi
    assert aislinn("--replay", "report.json").status == 134


@either
def test_a_plugin_decides_the_abi(aislinn, make, abi):
    make("gcc", "x", HOST)
    result = aislinn("-p=2", "--report-type=json", "x", make(f"mpicc.{abi}", "a.so", work("assert(sum == 0)")))
    assert (result.status, result.report["program"]["abi"]) == (1, abi)
    assert "a.so.c:8: error: Assertion failed" in result.stderr
    assert aislinn("--replay", "report.json").status == 134


@pytest.mark.parametrize("name", ["libmpi.so.40", "libmpi.so", "./libmpi.so", "./libmpi.so.40.30.4"])
def test_dlopen_of_the_library_itself(aislinn, make, tmp_path, name):
    (tmp_path / "libmpi.so").symlink_to(make("gcc", "libmpi.so.40.30.4", TRAP).name)
    make("gcc", "x", f"""#include <dlfcn.h>
        int main(void) {{
          void *mpi = dlopen("{name}", RTLD_NOW);
          int (*init)() = dlsym(mpi, "MPI_Init"), (*barrier)() = dlsym(mpi, "MPI_Barrier");
          int (*finalize)() = dlsym(mpi, "MPI_Finalize");
          return init(0L, 0L) || barrier(dlsym(mpi, "ompi_mpi_comm_world")) || finalize();
        }}""", "-Wl,-rpath,$ORIGIN,--disable-new-dtags")
    result = aislinn("-p=2", "--report-type=json", "x")
    assert (result.status, result.report["program"]["abi"]) == (0, "openmpi"), result.stderr


def test_the_real_library_need_not_be_installed(verify, make, tmp_path):
    names = "int MPI_Init(), MPI_Get_version(), MPI_Finalize();"
    make("gcc", "libmpi.so.12", names.replace("(),", "() {} int").replace("();", "() {}"), "-Wl,-soname,libmpi.so.12")
    program = make("gcc", "x", names + "int main() { int a, b; MPI_Init(0L, 0L); MPI_Get_version(&a, &b); "
                   "MPI_Finalize(); return a != 4; }", "libmpi.so.12")
    (tmp_path / "libmpi.so.12").unlink()
    report = verify("-p=1", program)
    assert (report.verdict, report.program.abi, [bound.kind for bound in report.bounds]) == (
        "ok", "mpich", ["library/version"])


@either
def test_cxx_gets_the_real_bindings_only_if_it_uses_them(verify, make, abi):
    loaded = '!!dlsym(RTLD_DEFAULT, "_ZN3MPI3SUME")'
    plain = make(f"mpicxx.{abi}", "plain", "#include <dlfcn.h>\n" + work(f"assert(!{loaded})") + MAIN)
    assert verify("-p=2", plain).verdict == "ok"
    report = verify("-p=2", make(f"mpicxx.{abi}", "bound", """#include <mpi.h>
        int main() {
          MPI::Init();
          MPI::Comm &world = MPI::COMM_WORLD;
          int rank = world.Get_rank();
          world.Ssend(&rank, 1, MPI::INT, !rank, 0);
        }"""))
    assert [finding.class_ for finding in report.findings] == ["deadlock"]


@pytest.mark.parametrize("abi, use, name", [
    ("mpich", "MPIX_Comm_revoke(MPI_COMM_WORLD)", "MPIX_Comm_revoke"),
    ("openmpi", "MPI_Type_size(MPI_2COMPLEX, &sum)", "MPI_2COMPLEX"),
    ("openmpi", 'MPI_Close_port("a")', "MPI_Close_port"),
])
def test_what_is_not_modelled_costs_nothing_until_it_is_used(verify, make, abi, use, name):
    program = make(f"mpicc.{abi}", "x", work(f"if (sum) {use}") + MAIN, "-Wl,-z,now")
    assert verify("-p=1", program).verdict == "ok"
    report = verify("-p=2", program)
    assert (report.verdict, report.findings) == ("incomplete", [])
    assert report.reason.startswith(f"{name} is not supported")


def test_mixed_abis(aislinn, make, tmp_path):
    library = make("mpicc.openmpi", "libwork.so", work())
    text = "#include <mpi.h>\nint work(void);\nint main(void) { return MPI_Wtime() < 0 || work(); }"
    make(BIN / "aislinn-cc", "x", text, library)
    aislinn("x").assert_refused("'x' needs libmpi_abi.so.1", f"'{library}' needs libmpi.so.40 (Open MPI)", "mpicc")
    make("gcc", "host", HOST)
    aislinn("host", make("mpicc.mpich", "a.so", work()), library).assert_refused(
        "a.so' needs libmpich.so.12 (MPICH)", "libwork.so' needs libmpi.so.40")
    assert not (tmp_path / "report.html").exists()


def test_unknown_abis(aislinn, make, tmp_path):
    call = "int MPI_Init();\nint work(void) { return MPI_Init(); }\n"
    library = make("gcc", "libmpi.so.20", "int MPI_Init() { return 0; }", "-Wl,-soname,libmpi.so.20")
    make("gcc", "x", call + MAIN, library, "-Wl,-rpath,$ORIGIN")
    aislinn("x").assert_refused("'x'", str(library), "ABI", "aislinn-cc")
    make("gcc", "host", HOST)
    aislinn("host", make("gcc", "a.so", call, library, "-Wl,-rpath,$ORIGIN")).assert_refused(str(library), "ABI")
    library.unlink()
    aislinn("x").assert_refused("'x' needs libmpi.so.20", "ABI")


def test_a_symbol_that_the_abi_lacks(aislinn, make):
    """Open MPI 1.10 had the soname that MPICH has."""
    library = make("gcc", "libmpi.so.12", "char ompi_mpi_int[512];", "-Wl,-soname,libmpi.so.12")
    text = "extern char ompi_mpi_int[];\nint work(void) { return *ompi_mpi_int; }\n"
    make("gcc", "x", text + MAIN, library)
    aislinn("x").assert_refused("'x' imports ompi_mpi_int", "MPICH")
    make("gcc", "host", HOST)
    aislinn("host", make("gcc", "a.so", text, library)).assert_refused("a.so' imports ompi_mpi_int")


def test_descriptors_of_another_fortran_compiler(aislinn, make):
    make("gcc", "x", "int mpi_send_f08ts_();\nint main(void) { return mpi_send_f08ts_(); }", "-lmpichfort")
    aislinn("x").assert_refused("'x'", "gfortran", "aislinn-fc")


@pytest.mark.parametrize("flags", [[], ["-s"]])
def test_a_static_mpi(aislinn, make, flags):
    make("gcc", "x", HOST + 'const char *MPI_Init(void) { return "MPIR_Init_thread failed"; }', *flags)
    aislinn("x").assert_refused("'x'", "statically", "shared")


def test_a_program_that_loads_no_mpi_has_not_been_checked(aislinn, make):
    aislinn(make("gcc", "x", HOST)).assert_refused("has loaded none")


def test_a_profiler_is_no_mpi_library(verify, make):
    profiler = make("mpicc.openmpi", "libprofile.so", "#include <mpi.h>\nint calls;\n"
                    "int MPI_Init(int *count, char ***words) { calls++; return PMPI_Init(count, words); }")
    program = make("mpicc.openmpi", "x", "extern int calls;\n" + work("assert(calls == 1)") + MAIN, profiler)
    assert verify("-p=2", program).verdict == "ok"
