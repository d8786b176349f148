"""Packages Aislinn: make builds the native parts, and they go into the Python package with the templates."""
import os
import shlex
import shutil
import subprocess
import sys

from setuptools import Distribution, setup
from setuptools.command.build_py import build_py


class BuildWithMake(build_py):
    def run(self) -> None:
        super().run()
        # A user's newer compiler may know more warnings, which is no reason to refuse the installation.
        subprocess.run(["make", "--silent", f"-j{os.cpu_count()}", f"PYTHON={shlex.quote(sys.executable)}", "WERROR="],
                       check=True)
        for source, name in (("build/prefix", "prefix"), ("templates", "templates")):
            target = os.path.join(self.build_lib, "aislinn", name)
            shutil.rmtree(target, ignore_errors=True)
            shutil.copytree(source, target)


class NativeDistribution(Distribution):
    def has_ext_modules(self) -> bool:
        """Makes the wheel one for this platform."""
        return True


setup(cmdclass={"build_py": BuildWithMake}, distclass=NativeDistribution)
