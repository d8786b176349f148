"""Random nested datatypes have the same extents, and pack and unpack the same bytes, as under MPICH."""
import math
import os
import random
import subprocess
from pathlib import Path

PROGRAM = Path(__file__).with_name("describe_types.c")
COUNT = int(os.environ.get("AISLINN_DATATYPES", 400))
ALIGNMENT = 8


def numbers(dice, count, low, high, step=1):
    return [step * dice.randint(low, high) for _ in range(count)]


def darray_arguments(dice, count):
    sizes, kinds = numbers(dice, count, 3, 7), numbers(dice, count, 0, 2)
    grid = [dice.randint(1, 2) if kind else 1 for kind in kinds]
    runs = [dice.choice([0, 2 if kind == 2 else -(-size // ranks)]) if kind else 0
            for size, kind, ranks in zip(sizes, kinds, grid)]
    return [math.prod(grid), dice.randrange(math.prod(grid))], [sizes, kinds, runs, grid]


def arguments(dice, name, count):
    """The two scalars and the lists that describe_types.c passes to the constructor."""
    step = ALIGNMENT if name in ("hvector", "hindexed", "hblock", "struct") else 1
    if name == "darray":
        return darray_arguments(dice, count)
    if name == "subarray":
        sizes = numbers(dice, count, 1, 4)
        parts = [dice.randint(1, size) for size in sizes]
        return [0, 0], [sizes, parts, [dice.randint(0, size - part) for size, part in zip(sizes, parts)]]
    if name == "resized":
        return [dice.randint(-2, 2) * ALIGNMENT, dice.randint(1, 12) * ALIGNMENT], []
    lengths = [dice.randint(1, 3), *numbers(dice, count - 1, 0, 3)]
    return [dice.randint(1, 3), step * dice.randint(-4, 12)], [lengths, numbers(dice, count, -6, 24, step)]


def random_type(dice, depth, bounded=True):
    """Below a struct nothing has bounds of its own: the standard lets those outrank other members', MPICH doesn't."""
    if depth == 0:
        return ["basic", dice.randrange(7)]
    names = ["contiguous", "vector", "hvector", "indexed", "hindexed", "block", "hblock", "struct", "dup"]
    name = dice.choice(names + ["subarray", "darray", "resized"] * bounded)
    count = dice.randint(1, 2 if name in ("subarray", "darray") else 3)
    scalars, lists = arguments(dice, name, count)
    words = [name, count, *scalars, dice.randint(0, 1)]
    words += [number for each in (lists + [[0] * count] * 4)[:4] for number in each]
    for _ in range(count if name == "struct" else 1):
        words += random_type(dice, dice.randrange(depth), bounded and name != "struct")
    return words


def test_random_datatypes_agree_with_mpich(aislinn, build, tmp_path):
    dice = random.Random(1)
    types = [" ".join(map(str, random_type(dice, 4))) for _ in range(COUNT)]
    (tmp_path / "types").write_text("\n".join(types))
    subprocess.run(["mpicc.mpich", "-O1", PROGRAM, "-o", tmp_path / "native"], check=True)
    expected = subprocess.run(["./native", "types"], cwd=tmp_path, capture_output=True, text=True, check=True).stdout
    result = aislinn("--report-type=json", "--stdout-write=1", build(PROGRAM, "-O1"), "types")
    assert (result.status, result.report["findings"]) == (0, []), result.stderr
    found = (tmp_path / "stdout-0-0").read_text()
    assert expected.count("received=") > COUNT // 3
    assert list(zip(types, found.splitlines(), strict=True)) == list(zip(types, expected.splitlines(), strict=True))
