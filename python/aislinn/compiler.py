"""aislinn-cc, aislinn-c++ and aislinn-fc: the system's compilers, with the flags for Aislinn's MPI library."""
import os
import sys
from collections.abc import Callable

from .errors import EXIT_COULD_NOT_RUN, AislinnError
from .installation import part

_STOP_BEFORE_LINKING = {"-c", "-S", "-E", "-M", "-MM", "-fsyntax-only"}
_GCC_FLAGS = [
    # Else a variable lends its place on the stack to temporaries, and buffers can't be compared with variables.
    "-fstack-reuse=none",
    # Else a function's dead variables live on in its caller's frame, where they keep equal states apart.
    "-fno-inline-functions-called-once",
    # Else equal calls in two branches become one, which has the line and the scope of only one of them.
    "-fno-crossjumping", "-fno-tree-tail-merge",
]
# Else a procedure's last call becomes a jump, and has neither a line nor variables.
_GFORTRAN_FLAGS = [*_GCC_FLAGS, "-fno-optimize-sibling-calls"]
# Clang's back end gives each variable a place of its own, keeps the stack pointer steady, and tells where a variable
# lies rather than what it holds. The explorer learns of this from the recorded options.
_CLANG_FLAGS = ["-grecord-command-line"] + [
    word for option in ("-no-stack-coloring", "-no-x86-call-frame-opt", "-instcombine-lower-dbg-declare=0")
    for word in ("-Xclang", "-mllvm", "-Xclang", option)]


def compile_flags() -> list[str]:
    return ["-I" + part("include")]


def link_flags() -> list[str]:
    """A RUNPATH, unlike an RPATH, lets LD_LIBRARY_PATH choose another library with the standard ABI."""
    folder = part("lib")
    return ["-L" + folder, "-Xlinker", "-rpath", "-Xlinker", folder, "-Wl,--enable-new-dtags",
            "-Wl,--push-state,--no-as-needed", "-lmpi_abi", "-Wl,--pop-state"]


def shown(words: list[str]) -> str:
    """A command line for a shell. It is quoted as -I"a b", the only form that CMake also understands."""
    def quoted(word: str) -> str:
        if word and all(letter.isalnum() or letter in "+,-./:=@_%" for letter in word):
            return word
        flag = word[:2] if word.startswith(("-I", "-L")) else ""
        escaped = "".join("\\" + letter if letter in '"$\\`' else letter for letter in word[len(flag):])
        return f'{flag}"{escaped}"'
    return " ".join(map(quoted, words))


def _links(arguments: list[str]) -> bool:
    """Without an input, as in `aislinn-cc -v`, the library alone would make the compiler link."""
    has_input = any(word == "-" or word.startswith("-l") or not word.startswith("-") for word in arguments)
    return has_input and _STOP_BEFORE_LINKING.isdisjoint(arguments)


class _Wrapper:
    def __init__(self, compiler: str) -> None:
        self.compiler = compiler
        self.folders = [part("include")]  # of headers and modules
        self.told: list[str] = []  # flags that a build system gets too, if it runs the compiler itself
        self.private: list[str] = []
        self.libraries = link_flags()

    def compile_flags(self) -> list[str]:
        return [*("-I" + folder for folder in self.folders), *self.told]

    def command(self, arguments: list[str], link: bool) -> list[str]:
        return [self.compiler, *self.compile_flags(), *self.private, *arguments, *(self.libraries if link else [])]


def _answer(wrapper: _Wrapper, arguments: list[str]) -> list[str] | None:
    """What to print if the arguments hold one of the queries that build systems put to MPI compilers."""
    for query in arguments:
        rest = [word for word in arguments if word != query]
        match query.replace("--showme", "-showme").replace("_", "-"):
            case "-showme:compile":
                return wrapper.compile_flags()
            case "-showme:link":
                return wrapper.libraries
            case "-showme:incdirs":
                return wrapper.folders
            case "-showme:libdirs":
                return [part("lib")]
            case "-show" | "-showme" | "-compile-info" | "-link-info":
                return wrapper.command(rest, link=not rest or _links(rest))
    return None


def _own_flags(compiler: str, arguments: list[str]) -> list[str]:
    """Clang warns of options that it has no use for, as when it only assembles."""
    name = os.path.basename(compiler)
    if "clang" in name:
        return [] if any(word.endswith(".s") for word in arguments) else _CLANG_FLAGS
    return _GCC_FLAGS if "gcc" in name or "g++" in name else []


def _wrap_c(compiler: str, arguments: list[str]) -> _Wrapper:
    wrapper = _Wrapper(compiler)
    wrapper.private = _own_flags(compiler, arguments)
    return wrapper


def _wrap_fortran(command: str, arguments: list[str]) -> _Wrapper:
    """The module files tie a build to this compiler anyway, so a build system may as well have all its flags."""
    from . import fortran  # which a C compiler needn't wait for

    compiler = fortran.Compiler(command)
    fortran.check_options(arguments)
    wrapper, release, modules = _Wrapper(command), compiler.gnu_release(), compiler.modules()
    # With mpif.h, one routine takes buffers of any type, which is an error from gfortran 10 on.
    wrapper.told = (_GFORTRAN_FLAGS if release else []) + ["-fallow-argument-mismatch"] * (release >= 10)
    wrapper.folders.append(modules)
    wrapper.libraries[:0] = ["-L" + modules, "-l" + fortran.LIBRARY]
    return wrapper


def _run(variable: str, default: str, wrap: Callable[[str, list[str]], _Wrapper]) -> int:
    compiler = os.environ.get(variable) or default
    arguments = sys.argv[1:]
    try:
        wrapper = wrap(compiler, arguments)
        answer = _answer(wrapper, arguments)
        if answer is not None:
            sys.stdout.buffer.write(os.fsencode(shown(answer) + "\n"))
            return 0
        os.execvp(compiler, wrapper.command(arguments, _links(arguments)))
    except AislinnError as error:
        cause = str(error)
    except OSError as error:
        cause = f"cannot run the compiler '{compiler}': {error.strerror}; install it, or name another in {variable}"
    print(f"==AN== ERROR: {cause}", file=sys.stderr)
    return EXIT_COULD_NOT_RUN


def compile_c() -> int:
    return _run("AISLINN_CC", "gcc", _wrap_c)


def compile_cxx() -> int:
    return _run("AISLINN_CXX", "g++", _wrap_c)


def compile_fortran() -> int:
    return _run("AISLINN_FC", "gfortran", _wrap_fortran)
