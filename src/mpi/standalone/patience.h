// Ends a rank that runs by itself, and does nothing but poll for what only it could bring about.
//
// A loop that polls in vain may be working, counting, or about to give up. So it counts as endless only after some
// seconds in which it hasn't read MPI_Wtime, and only if all of the process's memory then comes back to what it was.
#ifndef AISLINN_MPI_STANDALONE_PATIENCE_H
#define AISLINN_MPI_STANDALONE_PATIENCE_H

// A poll has said no.
void patience_try(const char *function);

// The rank has done something else.
void patience_renew(void);

#endif
