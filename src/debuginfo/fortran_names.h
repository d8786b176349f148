// The names of Fortran's procedures, as gdb writes them: solver::exchange for one in the module or procedure `solver`.
#ifndef AISLINN_DEBUGINFO_FORTRAN_NAMES_H
#define AISLINN_DEBUGINFO_FORTRAN_NAMES_H

#include <elfutils/libdw.h>
#include <stdbool.h>

// gfortran's symbol for the main program, which a `main` of its own making calls.
#define FORTRAN_MAIN_SYMBOL "MAIN__"

// The caller frees these. They are NULL if the function or the symbol is not Fortran's.
char *fortran_names_of_function(Dwarf_Die *function);
char *fortran_names_of_symbol(const char *symbol);

bool fortran_names_is_main_program(Dwarf_Die *function);

#endif
