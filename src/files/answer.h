// What a call on the file system gives its rank, and what it has used on the way.
#ifndef AISLINN_FILES_ANSWER_H
#define AISLINN_FILES_ANSWER_H

#include <stdbool.h>

#include "protocol/files.h"
#include "support/name.h"

enum file_use_kind {
  // Of the bytes of the node `object`.
  FILE_READS,
  FILE_WRITES,
  FILE_CUTS,     // all from the new size on
  FILE_FILLS,    // those between the old end and the new one come to exist
  FILE_ENDS,     // a read has met the end, which a write to any of these would have moved
  FILE_MEASURES, // those that decide on the size

  // Of its size, without a range.
  FILE_ASKS_SIZE,
  FILE_CHANGES_SIZE,
  FILE_APPENDS,

  // Of the name number `start`, in the folder `object`.
  FILE_FOLLOWS, // needs what is there
  FILE_FINDS,   // only asks whether something is there, or makes sure of that
  FILE_MISSES,  // likewise, and nothing is
  FILE_CREATES, // where nothing was
  FILE_REPLACES,

  FILE_LISTS, // all names in the folder `object`
};

#define TO_THE_END UINT64_MAX

struct file_use {
  enum file_use_kind kind;
  uint32_t object;
  uint64_t start, end;
  bool is_scattered; // it has the ranges of its RECORD_IO
  bool is_blind;     // the rank can't tell whether it has found the name or created it
};

struct file_answer {
  struct file_reply reply;
  ARRAY(char) data;
  ARRAY(struct file_use) uses;
  char *refusal; // what the rank does that can't be followed, or NULL; owned
};

struct files;

// A rank knows a node by an alias (aliases.h), which its replies and records have. Uses have the node itself.
uint32_t files_aliased_node(const struct files *files, uint32_t alias);

// What the numbers in a use and an image of changes stand for, alike in every explorer.
struct name files_hash_name(const struct files *files, uint32_t name);
struct name files_hash_node(const struct files *files, uint32_t node);
struct name files_hash_changes(const struct files *files, uint32_t changes);

#endif
