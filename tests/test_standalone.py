"""A program that is run by itself is the only rank."""
import os
import re
import shlex
import socket
import subprocess

import pytest
from driving import CASES, compile_program
from test_cases import ALL, directives

CLEAN = [case for case in ALL if re.search(r"-p[= ]?1 .*=> (ok|pass|bounded|warn:)", case.check)]

MISTAKES = {
    "MPI_Recv(a, 1, MPI_INT, 0, 0, W, MPI_STATUS_IGNORE);": ("mpi/deadlock", "MPI_Recv can never return"),
    "MPI_Issend(a, 1, MPI_INT, 0, 0, W, &r); MPI_Wait(&r, MPI_STATUS_IGNORE);": ("mpi/deadlock", "of MPI_Issend"),
    "MPI_Probe(0, 0, W, MPI_STATUS_IGNORE);": ("mpi/deadlock", "MPI_Probe can never return"),
    "MPI_Win_post(g, 0, w); MPI_Win_wait(w);": ("mpi/deadlock", "MPI_Win_wait"),
    "MPI_Win_start(g, 0, w);": ("mpi/deadlock", "MPI_Win_start"),
    "for (int yes = 0; !yes;) MPI_Iprobe(0, 0, W, &yes, MPI_STATUS_IGNORE);": ("mpi/livelock", "MPI_Iprobe"),
    "MPI_Send(a, 1, MPI_INT, 1, 0, W);": ("mpi/invalid-arg/rank", "MPI_Send: dest is 1"),
    "MPI_Send(a, 1, MPI_INT, 0, 4, W);": ("mpi/pending-message", "tag 4"),
    "MPI_Irecv(a, 1, MPI_INT, 0, 0, W, &r); MPI_Request_free(&r);": ("mpi/pending-receive", "MPI_Irecv"),
    "MPI_Rsend(a, 1, MPI_INT, 0, 0, W);": ("mpi/early-ready-send", "MPI_Rsend"),
    "MPI_Bsend(a, 1, MPI_INT, 0, 0, W);": ("mpi/buffered-send-overflow", "needs 516 bytes"),
    "MPI_Sendrecv(a, 2, MPI_INT, 0, 0, b, 1, MPI_INT, 0, 0, W, MPI_STATUS_IGNORE);": ("mpi/message-truncated", "8 b"),
    "MPI_Sendrecv(a, 1, MPI_INT, 0, 0, b, 1, MPI_FLOAT, 0, 0, W, MPI_STATUS_IGNORE);": ("mpi/type-mismatch", "FLOAT"),
    "MPI_Gather(a, 2, MPI_INT, b, 1, MPI_INT, 0, W);": ("mpi/collective-mismatch/count", "MPI_Gather sends 8"),
    "MPI_Gather(a, 1, MPI_INT, b, 1, MPI_FLOAT, 0, W);": ("mpi/collective-mismatch/datatype", "MPI_FLOAT"),
    "MPI_Win_lock_all(0, w); MPI_Put(a, 1, MPI_INT, 0, (MPI_Aint)b, 1, MPI_INT, w);": ("mpi/rma-unattached", "MPI_Put"),
    "return 0;": ("mpi/finalize-missing", "without calling MPI_Finalize"),
}


def run(*command, **keywords):
    return subprocess.run(command, capture_output=True, text=True, errors="replace", timeout=100, **keywords)


@pytest.mark.parametrize("source", sorted({case.source for case in CLEAN}), ids=lambda path: path.name)
def test_clean_cases_for_one_rank_run(source, tmp_path):
    program = compile_program(source, tmp_path / "program", shlex.split(" ".join(directives(source, "flags"))))
    for index, case in enumerate(case for case in CLEAN if case.source == source):
        (tmp_path / str(index)).mkdir()
        process = run(program, *shlex.split(case.check.split("=>")[0].partition(" -- ")[2]), cwd=tmp_path / str(index),
                      input="".join(line + "\n" for line in directives(source, "stdin")))
        assert process.returncode == 0, (case.check, process.stderr)


def test_those_cases_include_all_that_a_rank_does_with_itself():
    assert sum(case.source == CASES / "library" / "only-rank.c" for case in CLEAN) == 6


def test_a_mistake_is_named_and_fails(build):
    choices = "\n".join(f"case {index}: {{ {mistake} break; }}" for index, mistake in enumerate(MISTAKES))
    program = build(f"""
        int a[2] = {{0}}, b[2];
        MPI_Comm W = MPI_COMM_WORLD;
        MPI_Request r;
        MPI_Group g;
        MPI_Win w;
        MPI_Comm_group(W, &g);
        MPI_Win_create_dynamic(MPI_INFO_NULL, W, &w);
        printf("so far");
        switch (atoi(argv[1])) {{ {choices} }}""")
    for index, (key, words) in enumerate(MISTAKES.values()):
        process = run(program, str(index))
        assert (process.returncode, process.stdout) == (1, "so far"), process.stderr
        assert f"[{key}" in process.stderr and words in process.stderr and f"aislinn -p=1 {program}" in process.stderr


def test_a_loop_that_works_between_its_polls_goes_on(build):
    program = build("""
        static volatile long work;
        for (int yes = 0; ++work % 1000 || clock() < 6.5 * CLOCKS_PER_SEC;)
          MPI_Iprobe(0, 0, MPI_COMM_WORLD, &yes, MPI_STATUS_IGNORE);""", "-includetime.h")
    assert run(program).returncode == 0


def test_the_code_of_an_abort_is_the_status(build):
    program = build("atexit((void (*)(void))MPI_Finalize); MPI_Abort(MPI_COMM_WORLD, atoi(argv[1]));")
    assert [run(program, code).returncode for code in ("42", "256")] == [42, 1]
    assert run(program, "42").stderr == "program: error: MPI_Abort: the program gives up with error code 42\n"


def test_it_sees_the_real_machine_and_prints_no_warning(build, tmp_path):
    program = build("""
        char name[MPI_MAX_PROCESSOR_NAME];
        MPI_Comm never_freed;
        MPI_Comm_dup(MPI_COMM_WORLD, &never_freed);
        MPI_Get_processor_name(name, &argc);
        double start = MPI_Wtime();
        for (int yes = 0; MPI_Wtime() < start + 0.05; assert(!yes)) MPI_Iprobe(0, 0, MPI_COMM_WORLD, &yes, NULL);
        if (!fork()) exit(0);
        int status, wait(int *);
        wait(&status);
        fprintf(fopen("result", "w"), "%d of %d on %s, %d", rank, size, name, status);""")
    process = run(program, cwd=tmp_path)
    assert (process.returncode, process.stderr) == (0, "")
    assert (tmp_path / "result").read_text() == f"0 of 1 on {socket.gethostname()}, 0"


def test_threads_may_ask_for_their_rank(build):
    program = build("""
        int mains = 0;
        #pragma omp parallel num_threads(4) reduction(+ : mains)
        {
          int is_main, own;
          for (int i = 0; i < 200000; i++) MPI_Comm_rank(MPI_COMM_WORLD, &own);
          MPI_Is_thread_main(&is_main);
          mains += is_main;
        }
        assert(mains == 1);""", "-fopenmp")
    assert run(program).returncode == 0


def test_it_does_not_pose_as_a_job_of_another_launcher(build):
    process = run(program := build(""), env=os.environ | {"PMI_SIZE": "4"})
    assert process.returncode == 2 and f"aislinn -p=4 {program}" in process.stderr
