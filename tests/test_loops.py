"""Loops that run natively against the same loops in translated code, for each instruction that native.c admits."""
import itertools
import re
import subprocess
from pathlib import Path

import pytest
from driving import ROOT

SAMPLER = ROOT / "tests" / "unit" / "loop_sampler.c"
TABLE = (ROOT / "valgrind-tool" / "amd64" / "native.c").read_text()
ROWS = re.findall(r'^ +\{MAP_(\w+), (\w+), "(.*)", (.*), (\w+)\},', TABLE, re.MULTILINE)
PREFIXES = {"BARE": [0], "P66": [1], "PF3": [2], "PF2": [3], "WHOLE": [0, 1], "ANY": [0, 1, 2, 3]}
MAPS = {"PLAIN": [], "0F": [0x0f], "0F38": [0x0f, 0x38], "0F3A": [0x0f, 0x3a]}
UNDECODED = re.compile(r"movsxd|leaw|mov[sz]ww|(movups|movss|movdqu|v?movq)\.s")  # by Valgrind
SLOT = 32  # bytes: an instruction, and as many of `nop` as its immediate operand or a disassembler may need


def encodings(is_vex):
    """With register 1, and register 2 or the memory at rdi. Not all of these exist."""
    for space, prefixes, opcodes, traits, refused in ROWS:
        if space == "PLAIN" or "NO_VEX" in traits if is_vex else space in ("0F38", "0F3A"):
            continue
        for prefix, opcode, wide in itertools.product(PREFIXES[prefixes], bytes.fromhex(opcodes.replace("\\x", "")),
                                                      (0, 1)):
            is_group = int(refused, 0) or (space, opcode) in (("0F", 0x72), ("0F", 0x73))
            middles = [n for n in range(8) if not int(refused, 0) >> n & 1] if is_group else [int(opcode != 0x1f)]
            operands = [[]] if "NO_MODRM" in traits else [[n << 3 | rm] for n in middles for rm in (0xc2, 7)]
            is_general = space == "PLAIN" or opcode >> 4 in (4, 0xa, 0xb) or opcode in (0x2a, 0x2c, 0x6e)
            if (wide and (not is_general or "NARROW" in traits)) or (space == "PLAIN" and 0xba < opcode < 0xc0):
                continue
            starts = ([[0xc4, 0xe0 | list(MAPS).index(space), wide << 7 | 0x78 | size << 2 | prefix] for size in (0, 1)]
                      if is_vex else [[[], [0x66], [0xf3], [0xf2]][prefix] + [0x48] * wide + MAPS[space]])
            immediate = 5 if opcode == 0xc2 or opcode == 0xc1 else 1 if space == "0F3A" else 0x1b
            yield from (bytes([*start, opcode, *rest, immediate]) for start in starts for rest in operands)


def instructions(is_vex, folder):
    """The assembler's own spelling of those that exist."""
    (folder / "code").write_bytes(b"".join(code.ljust(SLOT, b"\x90") for code in encodings(is_vex)))
    listing = subprocess.run(["objdump", "-D", "-bbinary", "-mi386:x86-64", "-Msuffix", "--insn-width=16",
                              folder / "code"], capture_output=True, text=True, check=True).stdout
    lines = re.findall(r"^ *([0-9a-f]+):\t([0-9a-f ]+)\t(.*)", listing, re.MULTILINE)
    return {text.strip(): ".byte " + ",".join("0x" + byte for byte in code.split()) for at, code, text in lines
            if int(at, 16) % SLOT == 0 and not re.search(r"bad|data16|rex|\.byte", text) and not UNDECODED.match(text)}


def loop(number, body, is_vex):
    move, vector = ("vmovups", "ymm") if is_vex else ("movups", "xmm")
    places = [(move, f"{vector}{n}", 32 + 32 * n) for n in range(3)]
    places += [("mov", name, 128 + 8 * n) for n, name in enumerate(["rax", "rcx", "rdx", "r8"])]
    loads = [f"{op} {at}(%rdi), %{name}" for op, name, at in places]
    stores = [f"{op} %{name}, {at}(%rdi)" for op, name, at in places]
    # Valgrind would drop a load of what the body overwrites, and the loop then stays in translated code.
    return "; ".join([f"loop{number}: jmp 1f; 1:", *loads, *stores, "cmp %rax, %r8", body, *stores,
                      "add $256, %rdi; cmp %rdi, %rsi; jne 1b; ret\n"])


def assembly(is_vex, folder):
    bodies = instructions(is_vex, folder)
    bodies |= {f"{text}; set{condition}": f"{code}; set{condition} %r8b" for text, code in bodies.items()
               if re.match("cmp[bwlq] |test|v?u?comis", text) or not re.search(r"\(|mm|mov|set", text)
               for condition in ("e", "b", "a", "s", "le")}
    assert len(bodies) > 200
    return ("".join(loop(number, body, is_vex) for number, body in enumerate(bodies.values()))
            + "".join(f'name{number}: .string "{text}"\n' for number, text in enumerate(bodies))
            + ".data; .globl loops; loops:\n" + "".join(f".quad loop{n}, name{n}\n" for n in range(len(bodies)))
            + '.quad 0; .section .note.GNU-stack, "", @progbits\n')


def test_the_whole_table_is_read():
    assert len(ROWS) == TABLE.count("{MAP_")


@pytest.mark.parametrize("is_vex", [False, True], ids=["legacy", "vex"])
def test_each_instruction_gives_the_same_bits_both_ways(aislinn, build, tmp_path, is_vex):
    if is_vex and "avx2" not in Path("/proc/cpuinfo").read_text().split():
        pytest.skip("this processor lacks AVX2")
    (tmp_path / "loops.s").write_text(assembly(is_vex, tmp_path))
    checked = aislinn("-p=1", "--platforms=first", "--report-type=none", "--stdout-write=all",
                      build(SAMPLER, "-O1", tmp_path / "loops.s"))
    assert checked.status == 0, checked.stderr
    [printed] = tmp_path.glob("stdout-0-*")
    assert printed.read_text().splitlines() == ["done"]


SUM = r"""
  static double terms[1000];
  double start = MPI_Wtime(), sum = 0;
  for (int round = 0; round < 150000; round++)
    for (int i = 0; i < 1000; i++) {
      terms[i] = terms[i] * 0.5 + round;
      __asm__ volatile(EXTRA ::: "eax");
    }
  printf("%g %g\n", terms[5] + sum, MPI_Wtime() - start);
"""


def test_a_native_loop_takes_the_same_virtual_time(aislinn, build, tmp_path):
    """The two instructions have the same length, and only the first is admitted."""
    def run(extra):
        program = build(SUM, "-O1", f'-DEXTRA="{extra} %%eax"')
        assert aislinn("-p=1", "--platforms=first", "--report-type=none", "--stdout-write=all", program).status == 0
        [printed] = tmp_path.glob("stdout-0-*")
        return printed.read_text()
    native, translated = run("not"), run("bswap")
    assert native == translated and float(native.split()[1]) > 0.1
