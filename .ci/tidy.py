"""Runs clang-tidy on each source that make would compile, with the flags that make would use."""
import argparse
import os
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

SOURCE_FOLDERS = ("src/", "valgrind-tool/", "tests/")
KEPT_FLAGS = ("-I", "-D", "-U", "-std=", "-isystem", "-include", "-fno-builtin", "-ffreestanding")
FLAGS_WITH_VALUE = ("-I", "-isystem", "-include")


def flags_by_source(compiler: str, make_arguments: list[str]) -> dict[str, list[str]]:
    planned = subprocess.run(["make", "--dry-run", "--always-make", *make_arguments], check=True, text=True,
                             stdout=subprocess.PIPE, env=os.environ | {"MAKEFLAGS": ""}).stdout
    found: dict[str, list[str]] = {}
    for line in planned.replace("\\\n", " ").splitlines():
        words = shlex.split(line) if line.startswith(compiler + " ") else []
        flags = [word for before, word in zip(words, words[1:])
                 if word.startswith(KEPT_FLAGS) or before in FLAGS_WITH_VALUE]
        found |= {word: flags for word in words if word.endswith(".c") and word.startswith(SOURCE_FOLDERS)}
    return found


def is_clean(source: str, flags: list[str]) -> bool:
    result = subprocess.run(["clang-tidy", "--quiet", source, "--", *flags], text=True, capture_output=True)
    if result.returncode:
        print(result.stdout or result.stderr, flush=True)
    return result.returncode == 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--jobs", type=int, default=1)
    parser.add_argument("--compiler", default="cc")
    parser.add_argument("make_arguments", nargs="*")
    options = parser.parse_args()
    sources = flags_by_source(options.compiler, options.make_arguments)
    with ThreadPoolExecutor(options.jobs) as pool:
        clean = sum(pool.map(is_clean, sources, sources.values()))
    print(f"clang-tidy: {clean} of {len(sources)} files are clean")
    return 0 if sources and clean == len(sources) else 1


if __name__ == "__main__":
    sys.exit(main())
