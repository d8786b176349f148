#include "model/files/file_uses.h"

#include "files/files.h"
#include "findings/wording.h"
#include "model/files/file_handles.h"
#include "model/files/file_races.h"
#include "model/files/file_users.h"
#include "model/order/nearby.h"
#include "model/order/open_uses.h"
#include "model/state/lessons.h"

struct performance {
  struct effect call;
  const struct io_head *head; // NULL for a system call
  struct file_knowledge known;
  bool appends;
  words *open;
};

static struct use meaning_of(enum file_use_kind kind) {
  switch (kind) {
  case FILE_READS: return (struct use){.space = SPACE_FILE, USE_READ};
  case FILE_WRITES: return (struct use){.space = SPACE_FILE, USE_WRITE};
  case FILE_CUTS: return (struct use){.space = SPACE_FILE, USE_WRITE, ROLE_SIZE};
  case FILE_FILLS: return (struct use){.space = SPACE_FILE, USE_FILL};
  case FILE_ENDS: return (struct use){.space = SPACE_FILE, USE_LOOK};
  case FILE_MEASURES: return (struct use){.space = SPACE_FILE, USE_READ, ROLE_SIZE};
  case FILE_ASKS_SIZE: return (struct use){.space = SPACE_SIZE, USE_READ, ROLE_SIZE};
  case FILE_CHANGES_SIZE: return (struct use){.space = SPACE_SIZE, USE_FILL};
  case FILE_APPENDS: return (struct use){.space = SPACE_SIZE, USE_WRITE};
  case FILE_FOLLOWS:
  case FILE_LISTS: return (struct use){.space = SPACE_FOLDER, USE_READ};
  case FILE_FINDS:
  case FILE_MISSES: return (struct use){.space = SPACE_FOLDER, USE_LOOK};
  case FILE_CREATES: return (struct use){.space = SPACE_FOLDER, USE_CREATE};
  case FILE_REPLACES: return (struct use){.space = SPACE_FOLDER, USE_WRITE};
  }
  UNREACHABLE();
}

// Uses without a range of their own leave out the site, whose arguments would make a use of each call in a loop.
static struct use use_for(const struct cursor *cursor, const struct performance *performance, struct use meaning) {
  struct use use = use_by(cursor, performance->call.rank, performance->call.record);
  use.space = meaning.space;
  use.mode = meaning.mode;
  use.role = meaning.role;
  use.object = meaning.object;
  use.fetches = meaning.fetches;
  if (use.space == SPACE_SIZE || use.space == SPACE_POINTER) use.site = 0;
  if (use.space != SPACE_FILE || !performance->head) return use;
  use.window = performance->head->context;
  use.promises = performance->head->flags & IO_ATOMIC;
  return use;
}

// What is written anew is certain again, unless this write has a rival too.
static void overwrite_uncertain(struct cursor *cursor, uint32_t write) {
  struct word_list nearby = nearby_find(cursor, use_of(cursor, write), 0, false);
  for (size_t i = 0; i < nearby.count; i++) {
    const struct use *use = use_of(cursor, nearby.items[i]);
    int owner = use->origin;
    if (use->mode != USE_UNCERTAIN || !open_uses_remove(cursor, owner, nearby.items[i], UNTIL_OVERWRITTEN)) continue;
    uint32_t rest = uses_without(cursor, nearby.items[i], write);
    if (rest) open_uses_add(cursor, owner, (struct open_use){rest, .peer = owner, UNTIL_OVERWRITTEN});
  }
}

static void record_use(struct cursor *cursor, const struct performance *performance, struct use use,
                       struct range_list ranges) {
  struct effect call = performance->call;
  struct traced_use traced = {uses_intern(cursor, use, ranges), call.event};
  bool is_write = use.space == SPACE_FILE && use.mode == USE_WRITE;
  if (is_write && !performance->appends && lessons_any(cursor, LESSON_UNORDERED_FILE))
    overwrite_uncertain(cursor, traced.use);
  if (use.mode == USE_CREATE) open_uses_forget_observations(cursor, traced.use);
  file_races_check(cursor, traced, performance->known);
  struct open_use open = {traced.use, call.record, .peer = call.rank, UNTIL_FILE_REPORTED, .event = call.event};
  if (performance->head && performance->head->flags & IO_NONBLOCKING) {
    open_uses_add(cursor, call.rank, open);
    array_push(performance->open, traced.use);
  } else {
    open_uses_pass(cursor, call.rank, traced);
  }
  if (!use.window || use.role != ROLE_CALL || use.mode == USE_FILL || use.mode == USE_LOOK) return;
  use.role = ROLE_UNSYNCED;
  open_uses_add(
      cursor, call.rank,
      (struct open_use){uses_intern(cursor, use, ranges), .peer = call.rank, UNTIL_SYNC, .event = call.event});
}

static void record_file_use(struct cursor *cursor, const struct performance *performance, const struct file_use *used) {
  struct use meaning = meaning_of(used->kind);
  meaning.object = used->object;
  meaning.fetches = meaning.space == SPACE_FOLDER && !used->is_blind;
  struct range range = {used->start, used->end - used->start};
  struct range_list ranges = {&range, range.size > 0};
  if (used->is_scattered) ranges = range_list(record_bytes(cursor->store, performance->call.record, IO_SUBJECT));
  if (ranges.count) record_use(cursor, performance, use_for(cursor, performance, meaning), ranges);
}

// If two pointers have the same object here, only more orders are tried than need be.
static void record_pointer_use(struct cursor *cursor, const struct performance *performance) {
  const struct io_head *head = performance->head;
  struct use meaning = {.object = (uint32_t)(head->context >> 32),
                        .space = SPACE_POINTER,
                        head->amount ? USE_ATOMIC_UPDATE : USE_ATOMIC_READ};
  record_use(cursor, performance, use_for(cursor, performance, meaning), (struct range_list){&(struct range){0, 1}, 1});
}

// A rank's write through MPI can conflict with its own accesses.
static void note_users(struct cursor *cursor, struct performance *performance, const struct file_answer *answer) {
  array_each(used, &answer->uses) {
    file_users_note(cursor, performance->call.rank, used);
    performance->appends |= used->kind == FILE_APPENDS;
    if (performance->head && meaning_of(used->kind).mode == USE_WRITE) lessons_learn(cursor, LESSON_SHARED_FILE);
  }
}

const struct file_answer *file_uses_perform(struct cursor *cursor, struct effect call, uint32_t clock, words *open) {
  uint32_t before = cursor->files;
  const struct file_answer *answer =
      files_answer(cursor->model->files, &cursor->files, call.rank, call.record, cursor->watch);
  if (answer->refusal)
    state_give_up(cursor, alloc_format("rank %d %s", call.rank, answer->refusal),
                  entry_location(cursor, call.rank, &call, "uses the file"));
  const struct io_head *head =
      record_kind(cursor->store, call.record) == RECORD_IO ? io_head(cursor, call.record) : NULL;
  struct performance performance = {
      call, head, {clock, clock, .changes_nothing = cursor->files == before}, .open = open};
  if (head) performance.known.sync_clock = file_handles_clock(cursor, call.rank, head->context, clock);
  if (head && head->action == IO_READ) performance.known.size = head->amount;
  note_users(cursor, &performance, answer);
  // The search will start over. Going on, it might stop at what a race has caused, and never see the race.
  if (cursor->role == CURSOR_SEARCHES && lessons_are_new(cursor->model->lessons)) cursor->halted = true;
  bool uses_pointer = head && head->action == IO_ADVANCE && !(head->flags & IO_FOR_ALL);
  if (!uses_pointer && !lessons_any(cursor, LESSON_SHARED_FILE)) return answer;
  cursor->features |= HAS_FILE_USES;
  if (uses_pointer) record_pointer_use(cursor, &performance);
  array_each(used, &answer->uses) record_file_use(cursor, &performance, used);
  if (cursor->files != before && lessons_any(cursor, LESSON_FIRST_COME)) wake_all(cursor);
  return answer;
}

bool file_uses_finds_name_free(struct cursor *cursor, int rank, uint32_t record) {
  const struct file_answer *answer =
      files_answer(cursor->model->files, &(uint32_t){cursor->files}, rank, record, cursor->watch);
  array_each(used, &answer->uses) {
    if (used->kind == FILE_CREATES || used->kind == FILE_MISSES) return true;
  }
  return false;
}

void file_uses_narrate(struct cursor *cursor, struct effect call, const char *deed) {
  const char *function = state_function(cursor, call.record, deed);
  struct text text;
  fprintf(text_open(&text), "rank %d's %s", call.rank, function);
  if (!call.event) wording_at(cursor->findings, record_stack(cursor->store, call.record), text.out);
  fputs(" came next", text.out);
  trace_add(cursor->observer.trace,
            (struct event){EVENT_FILE, .rank = call.rank, .call = call.event,
                           .text = alloc_format("%s takes effect", function), .choice = text_close(&text)});
}
