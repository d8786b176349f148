"""python3 -m aislinn"""
import sys

from .cli import main

sys.exit(main())
