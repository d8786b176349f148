"""How much memory a check may take by default."""
import os
import resource

_CGROUPS = "/sys/fs/cgroup"


def _cgroup_limits(membership: str, root: str) -> list[int]:
    """The limits of this process's control group and its ancestors, in either version of the hierarchy."""
    limits = []
    for line in membership.splitlines():
        _, controllers, path = line.split(":", 2)
        if controllers and "memory" not in controllers.split(","):
            continue
        folder, name = (f"{root}/memory", "memory.limit_in_bytes") if controllers else (root, "memory.max")
        steps = path.rstrip("/").split("/")
        for depth in range(len(steps)):
            limit = _read(os.path.join(folder, *steps[:depth + 1], name)).strip()
            if limit.isdigit():
                limits.append(int(limit))
    return limits


def _read(path: str) -> str:
    try:
        with open(path, errors="surrogateescape") as file:
            return file.read()
    except OSError:
        return ""


def default_limit(membership_file: str = "/proc/self/cgroup", root: str = _CGROUPS) -> int:
    machine = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
    limit = min([machine, *_cgroup_limits(_read(membership_file), root)]) * 3 // 4
    address_space = resource.getrlimit(resource.RLIMIT_AS)[0]  # of which the workers' channels take a part
    return limit if address_space == resource.RLIM_INFINITY else min(limit, address_space // 2)
