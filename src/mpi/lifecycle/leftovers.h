// What a program leaves unfinished or unfreed.
#ifndef AISLINN_MPI_LEFTOVERS_H
#define AISLINN_MPI_LEFTOVERS_H

// When MPI ends: reports requests, matched messages and epochs, and gives their memory back to the program.
void leftovers_report_operations(void);

// When the program ends, since some objects may be freed after MPI_Finalize.
void leftovers_report_handles(void);

#endif
