// Emits a range of the guest's memory without its long stretches of zeros. See guest_sparse_fields.
#ifndef AISLINN_TOOL_SPARSE_H
#define AISLINN_TOOL_SPARSE_H

#include "base/base.h"

void sparse_add_fields(Addr start, size_t size);

#endif
