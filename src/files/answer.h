// What a call on the file system gives its rank, and what it has used on the way.
#ifndef AISLINN_FILES_ANSWER_H
#define AISLINN_FILES_ANSWER_H

#include "protocol/files.h"
#include "support/array.h"

enum file_use_kind { FILE_READS, FILE_CHANGES, FILE_CREATES_IF_MISSING, FILE_FINDS_CREATED };

enum file_use_of {
  FILE_BYTES,   // of the node `object`
  FILE_NAME,    // number `start`, in the folder `object`
  FILE_LISTING, // all names in the folder `object`
};

#define TO_THE_END UINT64_MAX

struct file_use {
  enum file_use_of of;
  enum file_use_kind kind;
  uint32_t object;
  uint64_t start, end;
};

struct file_answer {
  struct file_reply reply;
  ARRAY(char) data;
  ARRAY(struct file_use) uses;
  char *refusal; // what the rank does that can't be followed, or NULL; owned
};

#endif
