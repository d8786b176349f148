"""What libraries do when they start works, and gives the same values in two workers and in the replay."""
import re
import shutil
import subprocess

import pytest
from test_world import printed_by_rank_1

HEADERS = ["dirent.h", "dlfcn.h", "fcntl.h", "iconv.h", "langinfo.h", "locale.h", "netdb.h", "pthread.h", "sched.h",
           "signal.h", "string.h", "sys/prctl.h", "time.h"]
FLAGS = ["-D_GNU_SOURCE", *(f"-include{header}" for header in HEADERS),
         '-DCAT(path)={ FILE *file = fopen(path, "r"); for (int c; (c = getc(file)) != EOF;) putchar(c ?: 32); }',
         "-DLIST(path)={ DIR *folder = opendir(path); "
         "for (struct dirent *entry; (entry = readdir(folder));) puts(entry->d_name); }"]

# For each subject: what rank 1 does, a pattern for what it prints, and more flags.
SUBJECTS = {
    "openblas": ("""
        static double a[10000], c[10000];
        for (int i = 0; i < 10000; i++) a[i] = 1. / (i + 1);
        cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, 100, 100, 100, 1, a, 100, a, 100, 0, c, 100);
        printf("%s %d %.3f %a", openblas_get_corename(), openblas_get_num_threads(), *c, cblas_ddot(10000, a, 1, c, 1));
        """, r"\w+ 1 1.010 0x\S+", "-includecblas.h", "-lopenblas"),
    "hwloc": ("""
        hwloc_topology_t machine; hwloc_bitmap_t set = hwloc_bitmap_alloc();
        assert(!hwloc_topology_init(&machine) && !hwloc_topology_load(machine) && !hwloc_get_cpubind(machine, set, 0));
        assert(!hwloc_set_cpubind(machine, set, 0) && !hwloc_get_last_cpu_location(machine, set, 0));
        printf("%d %d", hwloc_get_nbobjs_by_type(machine, HWLOC_OBJ_PU), hwloc_bitmap_first(set));
        hwloc_obj_t root = hwloc_get_root_obj(machine);
        for (unsigned i = 0; i < root->infos_count; i++)
          if (!strcmp(root->infos[i].name, "Backend")) printf(" %s;", root->infos[i].value);
        puts(" and no other");
        """, r"[1-9]\d* 0 Linux; and no other", "-includehwloc.h", "-lhwloc"),
    "locale and zone": ("""
        assert(setlocale(LC_ALL, "C.UTF-8") && iconv_open("UTF-16", "ISO-8859-2") != (iconv_t)-1);
        setenv("TZ", "Europe/Prague", 1);
        printf("%s %s", nl_langinfo(CODESET), ctime(&(time_t){time(NULL)}));
        """, "UTF-8 Mon Jan 1 01:00:00 2024"),
    "own process": ("""
        char path[4096], name[16];
        CAT("/proc/1001/comm"); CAT("/proc/self/cmdline"); CAT("/proc/self/task/1001/stat");
        prctl(PR_GET_NAME, name); puts(name);
        puts(realpath("/proc/self/exe", path)); CAT("/proc/self/status"); CAT("/proc/self/statm");
        LIST("/proc/self/task"); for (int file = 3; file < 20; file++) close(file); LIST("/proc/self/fd");
        """, r"program (/\S+) 1001 \(program\) R 999 [-\d ]+ program \1 Name: .* Pid: 1001 .* 1001 0 1 2 3"),
    "own stack": ("""
        pthread_attr_t own; char *stack; size_t room;
        assert(!pthread_getattr_np(pthread_self(), &own) && !pthread_attr_getstack(&own, (void **)&stack, &room));
        printf("%d", stack < (char *)&own && (char *)&own < stack + room);
        """, "1"),
    "machine": ("""
        CAT("/proc/loadavg"); CAT("/proc/meminfo"); CAT("/proc/uptime"); CAT("/proc/stat"); CAT("/proc/cpuinfo");
        CAT("/sys/devices/system/cpu/online"); CAT("/proc/sys/kernel/random/uuid"); LIST("/proc");
        """, r"0.00 .* MemFree: 16777216 kB .* cpu MHz : 1000.000 .*"),
    "host": ("""
        struct addrinfo *found; char name[99];
        CAT("/proc/sys/kernel/hostname");
        assert(!getaddrinfo("node0", NULL, NULL, &found) && !gethostname(name, sizeof name));
        printf("%s %d", gethostbyname(name)->h_name, found->ai_family == AF_INET);
        """, "node1 node1 1"),
    "signals and scheduling": ("""
        static char stack[65536]; stack_t set; struct sched_param priority; uid_t ids[3];
        sigaltstack(&(stack_t){stack, 0, sizeof stack}, NULL); sigaltstack(NULL, &set);
        assert(!sigaction(SIGSEGV, &(struct sigaction){.sa_handler = exit, .sa_flags = SA_ONSTACK}, NULL));
        assert(!sched_getparam(0, &priority) && !getresuid(ids, ids + 1, ids + 2) && getgroups(0, NULL) >= 0);
        printf("%d %d %d %d", set.ss_sp == stack, sched_getscheduler(0), priority.sched_priority, *ids == getuid());
        """, "1 0 0 1"),
}


@pytest.mark.parametrize("subject", SUBJECTS)
def test_it_works_and_stays_the_same(aislinn, build, subject):
    body, expected, *flags = SUBJECTS[subject]
    program = build(f"if (rank == 1) {{ {body} abort(); }}", *FLAGS, *flags)
    report = aislinn("-p=2", "--workers=2", "--report-type=json", program).report
    assert (report["verdict"], [finding["key"] for finding in report["findings"][:1]]) == ("error", ["base/abort"])
    printed = printed_by_rank_1(report)
    assert re.fullmatch(expected, " ".join(printed.split()))
    assert aislinn("--replay", "report.json").stdout.startswith(printed)


def test_many_libraries_with_large_alignment_find_room(verify, build, tmp_path):
    (tmp_path / "plugin.c").write_text("char room[1 << 20]; int count(void) { return ++room[sizeof room - 1]; }")
    subprocess.run(["gcc", "-shared", "-fPIC", "-Wl,-z,max-page-size=0x200000,-z,noseparate-code", "plugin.c", "-o",
                    "0.so"], cwd=tmp_path, check=True)
    for number in range(1, 200):
        shutil.copy(tmp_path / "0.so", tmp_path / f"{number}.so")
    program = build("""
        for (int i = 0; i < 200; i++) {
          char path[4096];
          sprintf(path, "%s/%d.so", argv[1], rank ? i : 199 - i);
          int (*count)(void) = dlsym(dlopen(path, RTLD_NOW), "count");
          assert(count() == 1);
        }""", "-includedlfcn.h")
    assert verify("-p=2", "--platforms=first", program, tmp_path).ok
