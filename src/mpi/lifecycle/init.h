// MPI_Init, MPI_Finalize and the end of the program.
#ifndef AISLINN_MPI_INIT_H
#define AISLINN_MPI_INIT_H

// Prepares what both MPI_Init and a session need, and reports what is left when the last of them has ended.
void init_start(void);
void init_stop(void);

#endif
