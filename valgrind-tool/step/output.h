// The records of the running step, written straight into the channel in the format of protocol/channel.h.
#ifndef AISLINN_TOOL_OUTPUT_H
#define AISLINN_TOOL_OUTPUT_H

#include "base/base.h"
#include "protocol/records.h"

// What to call when a step emits too much. It doesn't return, and finds the records gone.
typedef void output_refusal(const char *format, ...) PRINTS(1, 2);
void output_init(output_refusal *refuse);

// Says where in their area the records begin. A reset must follow.
void output_move(size_t offset);

void output_reset(void);
size_t output_size(void);

void output_record(enum record_kind kind);
void output_field(const void *bytes, size_t size);
void output_append(const void *bytes, size_t size);

void output_text(uint32_t stream, const void *bytes, size_t size);

// The end of what this step has printed to stderr, on one line.
const char *output_last_words(void);

// Moves the records from offset `middle` on before those from offset `first` on.
void output_rotate(size_t first, size_t middle);

#endif
