// What a check has found: each distinct finding once, and why the check is incomplete or bounded.
//
// A finding is raised in two parts, since most are repeats that deserve no formatting: findings_draft and
// findings_locate say what and where, and only if findings_admit returns a finding does the caller describe it.
#ifndef AISLINN_FINDINGS_FINDINGS_H
#define AISLINN_FINDINGS_FINDINGS_H

#include <jansson.h>

#include "debuginfo/places.h"
#include "findings/bounds.h"
#include "findings/cause.h"
#include "findings/kinds.h"
#include "findings/policy.h"
#include "findings/trace.h"
#include "protocol/store.h"

// What a rank that can't go on waits for.
struct stuck_rank {
  int rank;
  uint32_t site, event;
  words on;
  int thread;       // -1 unless the rank has several
  words on_threads; // of its own rank
  bool any;
  char *text;
};

// Ranks that called a collective alike.
struct side {
  words ranks;
  char *function;
  json_t *arguments;
};

// Owns all that it points to. Details and arguments are as in details.h.
struct finding {
  enum finding_kind kind;
  bool is_error, ignored;
  bool follows_shared_load; // it is a rank's own, after it has loaded from memory that it shares
  char *library;            // in which all its places lie, if that has no sources; else NULL
  char *message;
  json_t *details; // or NULL
  locations locations;
  ARRAY(struct stuck_rank) stuck;
  ARRAY(struct side) sides;
  json_t *differing; // an array of names, or NULL

  json_t *schedule; // NULL until the search has explained it
  json_t *platform; // NULL on the first
  struct trace trace;
  uint32_t cycle;
  struct cause cause;
};

struct spending {
  uint64_t schedules, traces;
};

#define NO_FINDING UINT32_MAX

struct findings {
  struct finding_policy policy;
  struct store *store;
  struct places *places;
  void (*refresh_places)(void *context);
  void *context;

  ARRAY(struct finding *) all; // by identity, less 1
  struct intern identities;
  words own_stacks;    // by stack: what findings_own_stack has given, or 0
  words source_stacks; // likewise findings_source_stack
  struct finding draft;
  bool draft_returned;
  uint32_t latest; // the index of the finding that was raised last
  uint32_t wanted; // while a schedule is replayed to explain a finding, its index; else NO_FINDING
  bool stop;       // an error has ended the search, or the wanted finding has come

  char *undecided; // the first reason why some schedule couldn't be followed
  locations undecided_at;
  struct bounds bounds;
  struct spending spent[2]; // by warnings and by errors: see allowance.h
};

void findings_init(struct findings *findings, struct finding_policy policy, struct store *store, struct places *places);
void findings_init_beside(struct findings *findings, struct finding_policy policy, const struct findings *others);
void findings_free(struct findings *findings);

// The stack without its frames inside Aislinn, by which one call of the program may have several.
uint32_t findings_own_stack(struct findings *findings, uint32_t stack);

// A number that stacks share if their frames have the same places in the source, as when a loop has been unrolled.
uint32_t findings_source_stack(struct findings *findings, uint32_t stack);

// `returned`: the program gets an error code, so this is only a warning.
void findings_draft(struct findings *findings, enum finding_kind kind, bool returned);
void findings_locate(struct findings *findings, struct location location);
struct finding *findings_admit(struct findings *findings);

// The index of the finding with this identity, or NO_FINDING. That is a number for its kind, and then its own stacks,
// which this sorts.
uint32_t findings_identified(const struct findings *findings, words *identity);

static inline enum finding_kind findings_identity_kind(struct word_list identity) {
  return identity.items[0] / 2;
}

// Takes the reason.
void findings_undecided(struct findings *findings, char *reason, struct location where);

// Says that something was assumed or skipped there. The subject may be NULL.
void findings_bound(struct findings *findings, enum bound_kind kind, struct location where, const char *subject);
void findings_take_bound(struct findings *findings, struct bound bound);

// Gives a finding another kind of the same severity.
void findings_reclassify(struct findings *findings, struct finding *finding, enum finding_kind kind);

bool findings_latest_is_ignored(const struct findings *findings);

// Says that a schedule ends with the finding that was raised last. If that is ignored, the check is incomplete.
void findings_end_schedule(struct findings *findings);

// The same kind at the same first place.
bool finding_is_like(const struct finding *finding, const struct finding *other);
bool findings_have_like(const struct findings *findings, const struct finding *other);

// Takes a finding over from others of the same store, which then ignore it. Returns NULL if there is one like it.
struct finding *findings_adopt(struct findings *findings, struct findings *from, uint32_t index);

// A warning that arises wholly inside a library is no entry of the report: the library's line in the bounds counts it.
// But which memory a library such as NumPy works on, and when, is its caller's doing.
static inline bool finding_is_summed_up(const struct finding *finding) {
  return finding->library && !finding->is_error && !finding->ignored && finding->kind != FINDING_DATA_UNSYNCED;
}

bool findings_have_error(const struct findings *findings);

bool findings_is_in_library(const struct findings *findings, uint32_t stack);

// A race within a library such as HDF5 mostly comes from ranks that have called it differently. So the search goes on
// to the error that shows that, and the race is listed after it. Likewise a rank may fail on a value in shared
// memory before the rank whose store races with that load has run.
bool finding_is_symptom(const struct finding *finding);

#endif
