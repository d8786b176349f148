// Findings inside libraries: which library that is, and the warnings that are only summed up.
#ifndef AISLINN_FINDINGS_LIBRARIES_H
#define AISLINN_FINDINGS_LIBRARIES_H

#include "findings/frames.h"

// The libraries without sources that lie between the user's own frame and the top of a stack. A language's run time
// and its binding of MPI don't count. The pointers are into the frames, and NULL if there is none.
struct inside {
  const struct place *called, *innermost;
};

struct inside libraries_inside(const place_list *frames);

// The file of a shared library, or the name of a Python package. The caller frees it, and the next.
char *libraries_name(const struct place *frame);

// A sentence that says where inside them a finding lies.
char *libraries_sentence(struct inside inside);

#endif
