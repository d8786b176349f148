#include "ranks/journal.h"

#include <errno.h>
#include <unistd.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

#include "debuginfo/modules.h"
#include "debuginfo/scripts.h"
#include "support/intern.h"
#include "support/name.h"

enum entry_kind {
  ENTRY_STEP,   // a struct stored_step, and its records
  ENTRY_RERUN,  // a struct journal_key: what the step has done can only be told with its worker
  ENTRY_PLACE,  // a struct named_place
  ENTRY_MODULE, // the hash of a file that the program has loaded, and its path
};

struct entry_head {
  uint64_t kind, size;
};

struct stored_step {
  struct journal_key key;
  uint64_t hash[2], work;
  uint64_t has_ended : 1, reads_clock : 1, allocates : 1, unused : 61;
};

void journal_open(struct journal *journal, int descriptor, struct watch *watch) {
  *journal = (struct journal){fdopen(descriptor, "r+"), watch, .is_reading = lseek(descriptor, 0, SEEK_END) > 0};
  assert(journal->file);
  rewind(journal->file);
}

void journal_close(struct journal *journal) {
  if (journal->file) fclose(journal->file);
  free(journal->entry.items);
  free(journal->refusal);
}

static void heed_failure(struct journal *journal, bool has_failed) {
  if (has_failed) watch_stop(journal->watch, alloc_format("the checkpoint can't be kept up: %s", strerror(errno)));
}

void journal_flush(struct journal *journal) {
  if (journal->file && !journal->is_reading && !journal->has_ended) heed_failure(journal, fflush(journal->file));
}

void journal_end(struct journal *journal) {
  journal_flush(journal);
  if (journal->file) journal->watch->advances_known = 0;
  journal->has_ended = true;
  journal->is_reading = false;
}

struct journal_key journal_key_of(const uint32_t *local_hash, const struct iovec *reply, size_t pieces) {
  XXH3_state_t state;
  XXH3_128bits_reset(&state);
  for (size_t i = 0; i < pieces; i++) XXH3_128bits_update(&state, reply[i].iov_base, reply[i].iov_len);
  XXH128_hash_t hash = XXH3_128bits_digest(&state);
  struct journal_key key = {.reply = {hash.low64, hash.high64}};
  memcpy(key.local, local_hash, sizeof key.local);
  return key;
}

static void write_entry(struct journal *journal, enum entry_kind kind, struct bytes first, struct bytes second) {
  if (!journal_is_on(journal) || journal->is_reading) return;
  fwrite(&(struct entry_head){kind, first.size + second.size}, sizeof(struct entry_head), 1, journal->file);
  fwrite(first.bytes, 1, first.size, journal->file);
  if (second.size) fwrite(second.bytes, 1, second.size, journal->file);
  heed_failure(journal, ferror(journal->file));
}

void journal_write_step(struct journal *journal, struct journal_key key, const struct step_result *result) {
  if (!result) {
    write_entry(journal, ENTRY_RERUN, (struct bytes){&key, sizeof key}, (struct bytes){0});
    return;
  }
  assert(!result->is_anonymous);
  struct stored_step step = {key,
                             {result->hash[0], result->hash[1]},
                             result->work,
                             result->snapshot == NO_SNAPSHOT,
                             result->reads_clock,
                             .allocates = result->allocates};
  write_entry(journal, ENTRY_STEP, (struct bytes){&step, sizeof step}, (struct bytes){result->records, result->size});
}

void journal_write_place(struct journal *journal, const struct named_place *place) {
  write_entry(journal, ENTRY_PLACE, (struct bytes){place, place->size}, (struct bytes){0});
}

void journal_write_modules(struct journal *journal, struct places *places) {
  if (!journal_is_on(journal) || journal->is_reading) return;
  for (const struct module *module; (module = modules_at(places_modules(places), journal->modules));
       journal->modules++) {
    uint64_t hash = name_of_file(module->path).low;
    write_entry(journal, ENTRY_MODULE, (struct bytes){&hash, sizeof hash},
                (struct bytes){module->path, strlen(module->path) + 1});
  }
}

void journal_apply_place(struct places *places, const struct named_place *place) {
  scripts_add(places_scripts(places), (struct script_line){place->address, place->texts,
                                                           place->texts + strlen(place->texts) + 1, (int)place->line});
}

void journal_refuse(struct journal *journal, char *cause) {
  journal->refusal = cause;
  watch_stop(journal->watch, alloc_format("%s", cause));
}

static void check_module(struct journal *journal) {
  const char *path = (const char *)journal->entry.items + sizeof(uint64_t);
  if (name_of_file(path).low != *(const uint64_t *)journal->entry.items)
    journal_refuse(journal, alloc_format("'%s' has changed since it was written", path));
}

// A checkpoint that was taken amid the search may end within an entry.
static bool read_entry(struct journal *journal, struct entry_head *head) {
  if (fread(head, sizeof *head, 1, journal->file) != 1) return false;
  array_reserve(&journal->entry, head->size);
  journal->entry.count = fread(journal->entry.items, 1, head->size, journal->file);
  return journal->entry.count == head->size;
}

static void begin_writing(struct journal *journal, off_t end) {
  journal->is_reading = false;
  journal->watch->advances_known = 0;
  heed_failure(journal, fseeko(journal->file, end, SEEK_SET) || ftruncate(fileno(journal->file), end));
}

static struct step_result result_of(const struct journal *journal) {
  const struct stored_step *step = (const void *)journal->entry.items;
  return (struct step_result){.hash = {step->hash[0], step->hash[1]},
                              .snapshot = step->has_ended ? NO_SNAPSHOT : 0,
                              .reads_clock = step->reads_clock,
                              .allocates = step->allocates,
                              .work = step->work,
                              .records = (const uint8_t *)(step + 1),
                              .size = journal->entry.count - sizeof *step};
}

// Reads on to the entry of the next step. Returns where that begins, or where the journal's whole entries end.
static off_t find_step(struct journal *journal, struct places *places, struct entry_head *head) {
  for (;;) {
    off_t start = ftello(journal->file);
    if (!read_entry(journal, head)) journal->entry.count = 0;
    if (!journal->entry.count || head->kind == ENTRY_STEP || head->kind == ENTRY_RERUN) return start;
    if (head->kind == ENTRY_PLACE)
      journal_apply_place(places, (const void *)journal->entry.items);
    else if (!journal->refusal)
      check_module(journal);
  }
}

bool journal_read(struct journal *journal, struct journal_key key, struct places *places, struct step_result *result) {
  assert(journal_is_on(journal) && journal->is_reading);
  struct entry_head head;
  off_t start = find_step(journal, places, &head);
  const struct journal_key *stored = journal->entry.count ? (const void *)journal->entry.items : NULL;
  if (journal->refusal) return false;
  if (stored && !memcmp(stored, &key, sizeof key)) {
    if (head.kind == ENTRY_STEP) *result = result_of(journal);
    return head.kind == ENTRY_STEP;
  }
  begin_writing(journal, start);
  return false;
}
