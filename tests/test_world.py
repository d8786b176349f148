"""What a rank learns from outside (src/world) is the same in a check and in its replay."""
import re

import pytest

HEADERS = ["errno.h", "fcntl.h", "malloc.h", "poll.h", "sched.h", "signal.h", "string.h", "sys/auxv.h", "sys/random.h",
           "sys/resource.h", "sys/select.h", "sys/stat.h", "sys/statfs.h", "sys/sysinfo.h", "sys/time.h", "sys/times.h",
           "sys/uio.h", "sys/utsname.h", "time.h"]
FLAGS = ["-D_GNU_SOURCE", *(f"-include{header}" for header in HEADERS),
         '-DSHOW(value)=printf("%ld\\n", (long)(value))', "-DNOW=SHOW(MPI_Wtime() * 1e3)"]

# For each subject: what rank 1 does, and the numbers that it must print. `?` stands for any number.
SUBJECTS = {
    "clocks": ("""
        struct timespec exact; struct timeval rough; struct tms used; struct rusage usage;
        SHOW(time(NULL));
        sleep(2);
        for (clockid_t id = CLOCK_REALTIME; id <= CLOCK_PROCESS_CPUTIME_ID; id++) {
          clock_gettime(id, &exact); SHOW(exact.tv_sec); SHOW(exact.tv_nsec);
        }
        clock_getres(CLOCK_MONOTONIC, &exact); SHOW(exact.tv_nsec);
        timespec_get(&exact, TIME_UTC); SHOW(exact.tv_nsec);
        gettimeofday(&rough, NULL); SHOW(rough.tv_usec);
        SHOW(clock()); SHOW(times(&used));
        getrusage(RUSAGE_SELF, &usage); SHOW(usage.ru_utime.tv_usec);
        """, "1704067200 1704067202 2000 2 3001 2 4000 1000 5000 6 2000007 200 9"),
    "sleeps": ("""
        NOW;
        poll(NULL, 0, 1500); NOW;
        ppoll(NULL, 0, &(struct timespec){1}, NULL); NOW;
        select(0, NULL, NULL, NULL, &(struct timeval){100}); NOW;
        usleep(500000); NOW;
        syscall(35 /* nanosleep */, &(struct timespec){7}, NULL); NOW;
        clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &(struct timespec){200}, NULL); NOW;
        """, "0 1500 2500 102500 103000 110000 200000"),
    "computation": ("""
        NOW;
        for (int round = 1; round <= 3; round++) {
          for (volatile long i = 0; i < round * 3000000; i++) continue;
          if (round == 2) MPI_Sendrecv_replace(&size, 1, MPI_INT, 1, 0, 1, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
          NOW; SHOW(clock());
        }
        assert(MPI_Wtime() > 0.01);
        SHOW(1);
        """, "0 ? ? ? ? ? ? 1"),
    "timers": ("""
        struct itimerval timer; sigset_t alarms, none;
        signal(SIGALRM, (sighandler_t)getuid);
        alarm(30); SHOW(sleep(100)); NOW;
        alarm(50); sleep(10); SHOW(alarm(5)); pause(); NOW;
        setitimer(ITIMER_REAL, &(struct itimerval){{3}, {20}}, NULL);
        SHOW(poll(NULL, 0, 60000) ? errno : 0);
        getitimer(ITIMER_REAL, &timer); SHOW(timer.it_value.tv_sec);
        sigemptyset(&none); sigemptyset(&alarms); sigaddset(&alarms, SIGALRM); sigprocmask(SIG_BLOCK, &alarms, NULL);
        sigsuspend(&none); NOW;
        SHOW(sleep(4)); sigsuspend(&none); NOW;
        """, "70 30000 40 45000 4 3 68000 0 72000"),
    "chance": ("""
        long drawn[4]; int device = open("/dev/urandom", O_RDONLY);
        getrandom(drawn, sizeof *drawn, 0);
        read(device, drawn + 1, sizeof *drawn);
        pread(device, drawn + 2, sizeof *drawn, 0);
        readv(device, &(struct iovec){drawn + 3, sizeof *drawn}, 1);
        for (int i = 0; i < 4; i++) { SHOW(drawn[i]); assert(drawn[i] && drawn[i] != drawn[(i + 1) % 4]); }
        SHOW(*(char *)getauxval(AT_RANDOM));
        """, "? ? ? ? 65"),
    "identity": ("""
        char name[MPI_MAX_PROCESSOR_NAME]; int length; cpu_set_t set; struct sysinfo system;
        SHOW(getpid()); SHOW(gettid()); SHOW(getppid()); SHOW(getpgrp());
        gethostname(name, sizeof name); SHOW(strcmp(name, "node1"));
        MPI_Get_processor_name(name, &length); SHOW(strcmp(name, "node1"));
        SHOW(sched_getcpu()); SHOW(getpriority(PRIO_PROCESS, 0));
        sched_getaffinity(0, sizeof set, &set); SHOW(CPU_COUNT(&set));
        sysinfo(&system); SHOW(system.totalram >> 30);
        """, "1001 1001 999 999 0 0 0 0 2 16"),
    "status": ("""
        struct stat status[5]; struct statfs disk; int file = creat("new", 0666);
        write(file, "abc", 3);
        stat("new", status); fstat(file, status + 1); fstat(1, status + 2); stat("/dev/null", status + 3);
        fstat(open("/dev/urandom", O_RDONLY), status + 4);
        for (struct stat *one = status; one < status + 5; one++) {
          SHOW(one->st_mode); SHOW(one->st_size); SHOW(one->st_mtime); SHOW(one->st_ino); SHOW(one->st_blksize);
        }
        statfs(".", &disk); SHOW(disk.f_bfree);
        """, " ".join(f"{mode} {size} 1704067200 ? 16384" for mode, size in
                      [(0o100644, 3), (0o100644, 3), (0o10666, 0), (0o20666, 0), (0o20666, 0)]) + f" {1 << 30}"),
    "fill": ("""
        static unsigned char *blocks[4];
        blocks[0] = malloc(100); blocks[1] = realloc(calloc(1, 10), 100); blocks[2] = aligned_alloc(64, 128);
        MPI_Alloc_mem(100, MPI_INFO_NULL, blocks + 3);
        for (int i = 0; i < 4; i++) SHOW(blocks[i][99]);
        SHOW(blocks[1][9]); SHOW(blocks[1][10]);
        """, "245 245 245 245 0 245"),
}


def printed_by_rank_1(report):
    [text] = (printed["text"] for printed in report["findings"][0]["output"]
              if (printed["rank"], printed["stream"]) == (1, "stdout"))
    return text


@pytest.mark.parametrize("subject", SUBJECTS)
def test_a_replay_reads_what_the_check_read(aislinn, build, subject):
    body, expected = SUBJECTS[subject]
    checked = aislinn("-p=2", "--report-type=json", build(f"if (rank == 1) {{ {body} abort(); }}", *FLAGS))
    printed = printed_by_rank_1(checked.report)
    assert re.fullmatch(expected.replace("?", r"-?\d+"), " ".join(printed.split()))
    replayed = aislinn("--replay", "report.json")
    assert (replayed.status, replayed.stdout) == (134, printed)
