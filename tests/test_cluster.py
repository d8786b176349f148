"""A job of relays behaves as aislinn does, under MPICH's and Open MPI's launchers."""
import json
import os
import shutil
import signal
import subprocess
import zipfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import clusters
import pytest
from clusters import Job
from driving import BIN, EXAMPLE, PREFIX, ROOT, compile_program

from aislinn import launchers

both = pytest.mark.parametrize("mpi", clusters.LAUNCHERS)
ENDLESS = """
    int order = 0, value;
    if (rank) MPI_Send(&rank, 1, MPI_INT, 0, 0, MPI_COMM_WORLD);
    for (int i = 1; !rank && i < size; i++) {
      MPI_Recv(&value, 1, MPI_INT, MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
      order = 31u * order + value;
    }
    printf("%d\\n", order);"""
LONG_CHECK = ["-p=14", "--report-type=json", "--checkpoint=saved", "--stdout=print"]


@pytest.fixture(scope="module")
def average(tmp_path_factory):
    """Right on two ranks, and wrong on three."""
    return compile_program(EXAMPLE, tmp_path_factory.mktemp("average") / "average")


@pytest.fixture(scope="module")
def stand_in(tmp_path_factory):
    """An environment whose installation has tests/stand_in_explorer.py for an explorer."""
    prefix = tmp_path_factory.mktemp("stand-in") / 'a "strange" place' / "prefix"
    (prefix / "libexec").mkdir(parents=True)
    (prefix / "libexec" / "aislinn-explore").symlink_to(ROOT / "tests" / "stand_in_explorer.py")
    for name in ("lib", "share"):
        (prefix / name).symlink_to(PREFIX / name)
    return os.environ | {"AISLINN_PREFIX": str(prefix), "REAL_EXPLORER": str(PREFIX / "libexec" / "aislinn-explore")}


def test_it_is_built_once_for_each_compiler(aislinn, tmp_path):
    (tmp_path / "my mpicc").write_text(f'#!/bin/sh\necho "$@" >>"{tmp_path}/calls"\nexec mpicc.mpich "$@"\n')
    (tmp_path / "my mpicc").chmod(0o755)

    def make(compiler):
        return aislinn("--cluster-explorer", compiler, env=os.environ | {"XDG_CACHE_HOME": str(tmp_path / "a cache")})
    with ThreadPoolExecutor() as pool:
        [path] = {result.stdout for result in pool.map(make, ["./my mpicc"] * 2)}
    (tmp_path / "calls").unlink()
    assert make("./my mpicc").stdout == path and " -o " not in (tmp_path / "calls").read_text()
    assert os.access(path.strip(), os.X_OK) and len(os.listdir(tmp_path / "a cache" / "aislinn")) == 1
    assert clusters.relay("mpich") != clusters.relay("openmpi")


@pytest.mark.parametrize("compiler, words", [("no-such-mpicc", "cannot find"), ("/", "not a program"),
                                             ("gcc", "mpi.h"), ("true", "made nothing"),
                                             (BIN / "aislinn-cc", "no real MPI")])
def test_a_wrong_compiler_is_refused(aislinn, compiler, words):
    aislinn("--cluster-explorer", compiler).assert_refused(f"'{compiler}'", words)


@both
def test_the_console_and_the_report_are_those_of_aislinn(aislinn, average, mpi):
    def check(cluster):
        result = aislinn("-p=3", "--verbose=0", "--report-type=json", average, cluster=cluster)
        return result.status, result.stdout, result.stderr, result.report["run"], result.report["findings"][0]["key"]
    assert check((mpi, 3)) == check(None)


@both
@pytest.mark.parametrize("options, status", [(["-p=2"], 0), (["-p=0"], 2), (["-p=3", "--error-exitcode=77"], 77)])
def test_exit_status(aislinn, average, mpi, options, status):
    result = aislinn("--report-type=none", *options, average, cluster=(mpi, 2))
    assert (result.status, result.stderr.count("No errors found")) == (status, status == 0)


@both
def test_a_command_without_a_search_runs_once(aislinn, mpi):
    assert aislinn("--version", cluster=(mpi, 3)).stdout == aislinn("--version").stdout


@both
def test_without_a_launcher(average, tmp_path, mpi):
    with Job([clusters.relay(mpi), "-p=3", "--report-type=json", average], tmp_path) as job:
        result = job.finish()
    assert (result.status, result.report["verdict"]) == (1, "error")


@both
def test_the_program_gets_the_input_and_the_variables_of_the_user_alone(aislinn, build, tmp_path, mpi):
    program = build("""
        extern char **environ;
        for (char **variable = environ; *variable; variable++) puts(*variable);
        for (int letter; (letter = getchar()) != EOF;) putchar(letter);""")
    own = {"PATH": "/usr/bin:/bin", "LD_LIBRARY_PATH": "/my/lib", "PWD": str(tmp_path), "HOME": str(tmp_path),
           "MINE": "a b", "LC_ALL": "C.UTF-8", "AISLINN_PREFIX": str(PREFIX)}

    def printed(*command):
        subprocess.run([*command, "--stdout-write=1", "--report-type=none", program], cwd=tmp_path, env=own,
                       input=b"the input", check=True, timeout=60)
        return sorted((tmp_path / "stdout-0-0").read_text().splitlines())
    launcher, *rest = clusters.command(mpi, 2)
    lines = printed(shutil.which(launcher), *rest)  # by its full path, Open MPI's adds its folders to both paths
    assert lines == printed(BIN / "aislinn") and {"MINE=a b", "the input"} <= set(lines)


def test_the_variables_of_other_launchers():
    kept = dict.fromkeys(["SLURM_JOB_ID", "SLURM_ARRAY_TASK_ID", "I_MPI_ROOT", "OMP_STACKSIZE", "PMIN", "PATH"], "1")
    added = ["SLURM_PROCID", "SLURM_NTASKS", "SLURM_STEP_ID", "SLURMD_NODENAME", "SRUN_DEBUG", "PMIX_RANK", "PMI_FD",
             "I_MPI_PIN_INFO", "I_MPI_HYDRA_UUID", "PALS_RANKID", "ALPS_APP_PE", "PMI_SHARED_SECRET"]
    environment = kept | dict.fromkeys(added, "1")
    launchers.undo(environment, None)
    assert environment == kept


def assert_interrupted(result, reasons=("interrupted",)):
    assert result.report["verdict"] == "incomplete" and any(word in result.report["reason"] for word in reasons)
    assert result.report["cut_short"], "the explorer itself has written the report"
    with zipfile.ZipFile(result.folder / "saved") as checkpoint:
        assert "cluster_fd" not in json.loads(checkpoint.read("checkpoint.json"))["check"]["settings"]


@pytest.mark.parametrize("mpi, number, where", [
    ("mpich", signal.SIGINT, "launcher"), ("mpich", signal.SIGTERM, "groups"), ("mpich", signal.SIGHUP, "last"),
    ("openmpi", signal.SIGUSR1, "launcher"), ("openmpi", signal.SIGINT, "groups"), ("openmpi", signal.SIGTERM, "last")])
def test_a_signal_is_one_orderly_interrupt(build, tmp_path, mpi, number, where):
    with Job([*clusters.command(mpi, 4), *LONG_CHECK, build(ENDLESS)], tmp_path) as job:
        job.wait_for_output()
        relays = job.relays()
        groups = [-group for group in (*relays, *job.processes("python"))]
        for target in {"launcher": [job.launcher.pid], "groups": groups, "last": relays[-1:]}[where]:
            os.kill(target, number)
        result = job.finish()
    assert result.status == 3 and "Checkpoint written" in result.stderr and "Report written" in result.stderr
    assert_interrupted(result)


@pytest.mark.parametrize("mpi, number", [("mpich", signal.SIGHUP), ("openmpi", signal.SIGINT)])
def test_the_report_is_written_although_the_launcher_kills_its_ranks(build, tmp_path, mpi, number):
    with Job([*clusters.command(mpi, 2), *LONG_CHECK, build(ENDLESS)], tmp_path) as job:
        job.wait_for_output()
        job.launcher.send_signal(number)
        result = job.finish()
    assert result.status != 0
    assert_interrupted(result, ("interrupted", "was lost"))


@pytest.mark.parametrize("mpi, victim", [("mpich", "first relay"), ("mpich", "last relay"), ("mpich", "aislinn"),
                                         ("openmpi", "last relay"), ("openmpi", "aislinn")])
def test_a_killed_process_ends_the_job_without_a_verdict(build, tmp_path, mpi, victim):
    with Job([*clusters.command(mpi, 2), *LONG_CHECK, build(ENDLESS)], tmp_path) as job:
        job.wait_for_output()
        first, last = job.relays()
        victims = {"first relay": first, "last relay": last, "aislinn": job.processes("python")[0]}
        os.kill(victims[victim], signal.SIGKILL)
        result = job.finish()
    assert result.status != 0 and "No errors found" not in result.stderr
    assert victim == "aislinn" or result.report["verdict"] == "incomplete"


@both
@pytest.mark.parametrize("scene", ["flood", "pressure", "loss", "chatter", "silence"])
def test_packets(aislinn, average, stand_in, mpi, scene):
    result = aislinn("-p=2", "--report-type=none", average, cluster=(mpi, 3), env=stand_in | {"SCENE": scene})
    assert result.status == 0 and "Traceback" not in result.stderr, result.stderr


@pytest.fixture
def nodes(tmp_path):
    """Two network namespaces that see only each other, by their addresses, and a stand-in for ssh between them."""
    names = {f"198.18.0.{i}": f"aislinn-{os.getpid()}-{i}" for i in (1, 2)}
    first, second = names.values()
    steps = [f"netns add {first}", f"netns add {second}",
             f"-n {first} link add wire type veth peer name wire netns {second}"]
    for address, name in names.items():
        steps += [f"-n {name} {step}" for step in (f"address add {address}/24 dev wire", "link set wire up",
                                                   "link set lo up")]
    (tmp_path / "remote").write_text(f'#!/bin/sh\nwhile [ "${{1#-}}" != "$1" ]; do shift; done; shift\n'
                                     f'exec ip netns exec {second} unshare --uts sh -c "hostname second; $*"\n')
    (tmp_path / "remote").chmod(0o755)
    if not shutil.which("ip"):
        pytest.skip("there is no ip command")
    try:
        if any(subprocess.run(["ip", *step.split()], capture_output=True).returncode for step in steps):
            pytest.skip("network namespaces cannot be made here")
        for name in names.values():
            clusters.wait_for(lambda: b"state UP" in subprocess.check_output(["ip", "-n", name, "link"]))
        yield names
    finally:
        for name in names.values():
            subprocess.run(["ip", "netns", "delete", name], capture_output=True)


@both
def test_between_two_network_namespaces(average, stand_in, nodes, tmp_path, mpi):
    hosts, remote = ",".join(nodes), tmp_path / "remote"
    options = {"mpich": f"-hosts {hosts} -iface wire -launcher ssh -launcher-exec {remote} -genv UCX_TLS tcp,self",
               "openmpi": f"--host {hosts} --mca plm_rsh_agent {remote} --mca btl tcp,self --mca pml ob1"}[mpi]
    inside = ["ip", "netns", "exec", next(iter(nodes.values()))]
    command = clusters.command(mpi, 2, *options.split(), prefix=Path(stand_in["AISLINN_PREFIX"]))
    with Job([*inside, *command, "-p=2", average], tmp_path, env=stand_in | {"SCENE": "flood"}) as job:
        result = job.finish()
    assert result.status == 0 and "No errors found" in result.stderr, result.stderr
    assert int(subprocess.check_output([*inside, "cat", "/sys/class/net/wire/statistics/rx_bytes"])) > 30 << 20
    program = compile_program(ROOT / "bench" / "workers.c", tmp_path / "workers")
    command = [*clusters.command(mpi, 2, *options.split()), "-p=7", "--report-type=json", program, "11"]
    with Job([*inside, *command], tmp_path) as job:
        result = job.finish()
    assert result.status == 0 and all(own["states"] for own in result.report["stats"]["explorers"]), result.stderr
