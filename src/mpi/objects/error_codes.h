// Error classes, codes and their strings. The library's own codes are their classes.
#ifndef AISLINN_MPI_ERROR_CODES_H
#define AISLINN_MPI_ERROR_CODES_H

// The value of the attribute MPI_LASTUSEDCODE.
extern int last_used_code;

#endif
