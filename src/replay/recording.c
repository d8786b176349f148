#include "replay/recording.h"

#include <errno.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "replay/replay.h"
#include "world/world.h"

struct entry {
  struct recorded_reply head;
  const char *path, *bytes, *end;
};

static const char *next, *end;        // the entries that are still to come
static const char *reply, *reply_end; // what is left of the present reply
static const char *leaps, *leaps_end; // those still to come

static size_t handover_count;

void recording_open(int descriptor) {
  struct recording_end counts;
  off_t size = lseek(descriptor, 0, SEEK_END);
  if (size >= 0) errno = ENODATA;
  bool is_whole = size >= (off_t)(sizeof(struct rules) + sizeof counts);
  const char *start = is_whole ? mmap(NULL, size, PROT_READ, MAP_PRIVATE, descriptor, 0) : MAP_FAILED;
  if (start == MAP_FAILED) replay_fail("read the schedule's messages");
  close(descriptor);
  memcpy(&host_world()->rules, start, sizeof(struct rules));
  next = start + sizeof(struct rules);
  leaps_end = start + size - sizeof counts;
  memcpy(&counts, leaps_end, sizeof counts);
  leaps = leaps_end - counts.leaps * sizeof(struct leap);
  end = leaps - counts.handovers * sizeof(struct handover);
  handover_count = counts.handovers;
}

bool recording_handover(size_t index, struct handover *handover) {
  if (index < handover_count) memcpy(handover, end + index * sizeof *handover, sizeof *handover);
  return index < handover_count;
}

uint64_t recording_take_leap(uint64_t now) {
  struct leap leap;
  if (leaps == leaps_end) return 0;
  memcpy(&leap, leaps, sizeof leap);
  if (leap.from > now) return 0;
  leaps += sizeof leap;
  return leap.length;
}

static bool read_entry(const char *at, struct entry *entry) {
  if (at == end) return false;
  memcpy(&entry->head, at, sizeof entry->head);
  entry->path = at + sizeof entry->head;
  entry->bytes = entry->path + entry->head.path_size;
  entry->end = entry->bytes + entry->head.size;
  return true;
}

void recording_each_atomic(void (*visit)(const char *path, size_t path_size, uint64_t offset, size_t length)) {
  struct entry entry;
  for (const char *at = next; read_entry(at, &entry); at = entry.end)
    if (entry.head.kind == RECORD_ATOMIC)
      visit(entry.path, entry.head.path_size, entry.head.request.offset, entry.head.request.size);
}

// A pause may follow a finding that only the checker can see.
static bool is_optional(const struct entry *entry) {
  return entry->head.kind == RECORD_FILE || entry->head.kind == RECORD_PAUSE;
}

static bool find_call(const char *at, enum record_kind kind, struct entry *entry) {
  for (; read_entry(at, entry); at = entry->end)
    if (entry->head.kind == kind || !is_optional(entry)) return true;
  return false;
}

static noreturn void diverge(void) {
  replay_stop("it takes another way than in the check, perhaps because of a value that it never wrote");
}

bool recording_advance(enum record_kind kind) {
  struct entry entry;
  if (!find_call(next, kind, &entry)) return false;
  if (entry.head.kind != kind) diverge();
  reply = entry.bytes;
  next = reply_end = entry.end;
  if (!find_call(next, RECORD_WAIT, &entry)) aislinn_replay_last_step();
  return true;
}

size_t recording_left(void) {
  return (size_t)(reply_end - reply);
}

const void *recording_take(size_t size) {
  if (size > recording_left()) diverge();
  reply += size;
  return reply - size;
}

static bool answers(const struct entry *entry, enum file_operation operation, const char *name, uint32_t node) {
  if (entry->head.kind != RECORD_FILE || entry->head.request.operation != operation) return false;
  if (!name) return entry->head.request.node == node;
  size_t length = strlen(name);
  return length && length <= entry->head.path_size && !memcmp(entry->bytes - length, name, length);
}

static struct answer take_answer(const struct entry *entry) {
  struct answer answer = {true, entry->head.request, .data = entry->bytes + sizeof answer.reply,
                          .size = entry->head.size - sizeof answer.reply};
  memcpy(&answer.reply, entry->bytes, sizeof answer.reply);
  next = entry->end;
  return answer;
}

struct answer recording_answer(enum file_operation operation, const char *name, uint32_t node) {
  struct entry entry;
  for (const char *at = next; read_entry(at, &entry) && is_optional(&entry); at = entry.end)
    if (answers(&entry, operation, name, node)) return take_answer(&entry);
  return (struct answer){0};
}

struct answer recording_next_answer(enum file_operation operation, uint32_t node) {
  struct entry entry;
  return read_entry(next, &entry) && answers(&entry, operation, NULL, node) ? take_answer(&entry) : (struct answer){0};
}
