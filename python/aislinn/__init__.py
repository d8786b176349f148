"""Aislinn, a model checker for MPI programs."""
__version__ = "1.0.0"
