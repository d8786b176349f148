// The replies of one rank along one schedule, which the explorer writes down for a native replay. They follow the
// struct rules of the check. Each is a struct recorded_reply, the path of its request, and its bytes, with no padding.
// After them come the rank's struct handover (threads.h), its struct leap (records.h) in the order of their times, and
// a struct recording_end.
#ifndef AISLINN_PROTOCOL_RECORDING_H
#define AISLINN_PROTOCOL_RECORDING_H

#include "protocol/files.h"
#include "protocol/rules.h"

struct recorded_reply {
  uint32_t kind; // the enum record_kind of its call
  uint32_t path_size;
  uint64_t size;
  struct file_request request; // of a RECORD_FILE; a RECORD_ATOMIC has the offset and the size of its instruction
};

struct recording_end {
  uint64_t handovers, leaps; // how many
};

#endif
