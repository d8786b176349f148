// What the library has done differently since the first edition of the rules. A report of that edition is replayed
// without these changes, since they would stop its ranks earlier, or alter their records or what they read.
#ifndef AISLINN_MPI_EDITION_H
#define AISLINN_MPI_EDITION_H

#include <stdbool.h>

#include "protocol/guest.h"

#define SINCE_EDITION(number, name)                                                                                    \
  static inline bool edition_##name(void) {                                                                            \
    return guest_rules()->edition >= (number);                                                                         \
  }

SINCE_EDITION(2, marks_handles)                 // so that a copy of a freed one is seen
SINCE_EDITION(2, checks_arrays)                 // that are arguments, and owns those of a collective
SINCE_EDITION(2, checks_displacements)          // of a collective, against the block of the heap that they start from
SINCE_EDITION(2, follows_packed_data)           // to compare MPI_Unpack with what was packed
SINCE_EDITION(2, checks_hints)                  // that assert something
SINCE_EDITION(2, warns_of_unportable)           // large tags, and the order of MPI_Startall
SINCE_EDITION(2, owns_partitions)               // of a receive, one by one
SINCE_EDITION(2, lets_intercomm_barrier_return) // before its own group has entered
SINCE_EDITION(2, lets_session_finalize_wait)
SINCE_EDITION(2, withholds_order)             // that only the way in which a collective is done here would give
SINCE_EDITION(2, polls_windows_in_idle_calls) // with which a program only makes progress
SINCE_EDITION(2, holds_freed_buffers)         // until the rank can know that their operations are over
SINCE_EDITION(2, occupies_regions)            // in which the buffers of a pending operation lie
SINCE_EDITION(2, takes_short_origin)          // in MPI_Get_accumulate
SINCE_EDITION(2, names_c_complex)             // as the standard does, and not by its synonym
SINCE_EDITION(3, has_threads)                 // and so a session may have the world's level

#endif
