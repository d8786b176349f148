// Shapes the code of the calls that programs make by the million. The library runs under Valgrind, where a call and its
// return cost as much as dozens of other instructions.
//
// What is dead in a frame is a part of the rank's state until the function returns. So a function that waits should
// take in little but what leads to the wait.
#ifndef AISLINN_MPI_PATHS_H
#define AISLINN_MPI_PATHS_H

// Has a frame of its own, and is compiled with all that it calls, in whichever file that is.
#define COMMON_PATH __attribute__((flatten, noinline))

// Stays out of those.
#define SIDE_PATH __attribute__((noinline))

#endif
