// What a checkpoint holds of a search: the result of each new step, in the order in which it was asked for. That order
// depends only on the program, its input and the settings. So a later search that reads the journal comes to the same
// states without running those steps, and then goes on writing it. docs/checkpoints.md has the limits of that.
#ifndef AISLINN_RANKS_JOURNAL_H
#define AISLINN_RANKS_JOURNAL_H

#include "debuginfo/places.h"
#include "protocol/channel.h"
#include "ranks/worker.h"
#include "support/watch.h"

struct journal_key {
  uint64_t reply[2]; // a hash of its bytes
  uint64_t local[2];
};

// Zeroed, it is off.
struct journal {
  FILE *file;
  struct watch *watch; // once that has stopped, no step belongs to the search
  bool is_reading;
  bool has_ended; // other explorers run steps too, and so these come in no order
  size_t modules; // so many have been written
  ARRAY(uint8_t) entry;
  char *refusal; // why the journal is not of this check, or NULL
};

// Takes the descriptor, of a file that is empty or holds a journal.
void journal_open(struct journal *journal, int descriptor, struct watch *watch);
void journal_close(struct journal *journal);
void journal_flush(struct journal *journal);

static inline bool journal_is_on(const struct journal *journal) {
  return journal->file && !journal->has_ended && !journal->watch->has_stopped;
}

void journal_end(struct journal *journal);

struct journal_key journal_key_of(const uint32_t *local_hash, const struct iovec *reply, size_t pieces);

// Says whether the next entry has the step's result, which is valid until the next call. If it is of another step,
// reading ends.
bool journal_read(struct journal *journal, struct journal_key key, struct places *places, struct step_result *result);

// These do nothing while it is read. Without a result, the step will be run again.
void journal_write_step(struct journal *journal, struct journal_key key, const struct step_result *result);
void journal_write_place(struct journal *journal, const struct named_place *place);
void journal_write_modules(struct journal *journal, struct places *places);

// Makes a line of a script known.
void journal_apply_place(struct places *places, const struct named_place *place);

// Takes the cause, and stops the watch.
void journal_refuse(struct journal *journal, char *cause);

#endif
