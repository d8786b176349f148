// libgomp counts the parallel regions that its pool of threads has run, which would keep states apart. So before a
// choice the pool is given up, as a program may ask for, and the next region starts a new one.
#ifndef AISLINN_MPI_CALLS_TEAMS_H
#define AISLINN_MPI_CALLS_TEAMS_H

// Does nothing if the pool's threads may have data of their own.
void teams_dismiss(void);

#endif
