// What the parts of the file system share while they answer one call. Their operations return the reply's result.
#ifndef AISLINN_FILES_CALL_H
#define AISLINN_FILES_CALL_H

#include "files/answer.h"
#include "files/overlay.h"

struct file_call {
  struct overlay *overlay;
  int rank;
  struct file_request request; // this and the reply have nodes, not their aliases
  char *path;
  struct bytes data;
  struct file_answer *answer;
  struct file_reply *reply; // the answer's
};

void call_use_bytes(struct file_call *call, uint32_t node, uint64_t start, uint64_t end, enum file_use_kind kind);
void call_use_size(struct file_call *call, uint32_t node, enum file_use_kind kind);
void call_use_name(struct file_call *call, uint32_t name, enum file_use_kind kind);
void call_use_listing(struct file_call *call, uint32_t folder);

// The use that was noted last.
struct file_use *call_last_use(const struct file_call *call);

// Takes the reason, which says what the rank does. The first stays.
void call_refuse(struct file_call *call, char *reason);

// Adds room for bytes to the reply's data.
void *call_reply_room(struct file_call *call, size_t size);

#endif
