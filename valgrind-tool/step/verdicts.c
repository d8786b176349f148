#include "step/verdicts.h"

#include "protocol/details.h"
#include "rank/rank.h"
#include "snapshot/snapshots.h"
#include "step/output.h"
#include "step/stacks.h"
#include "step/touches.h"

enum { MOST_LETTERS = 1024, MOST_DETAILS = 8, MOST_PLACES = 4 };

static struct {
  enum finding_kind kind;
  uint64_t stack;
  char message[MOST_LETTERS], details[MOST_DETAILS * DETAIL_ROOM(sizeof(uint64_t))];
  size_t details_size, place_count;
  struct {
    const char *label;
    uint64_t stack;
  } places[MOST_PLACES];
} draft;

bool verdicts_abandoned;

// Only what it quotes from the program, such as an assertion, can make a message too long. The cut is marked.
static void write_message(const char *format, va_list arguments) {
  if (VG_(vsnprintf)(draft.message, MOST_LETTERS, format, arguments) >= MOST_LETTERS - 1)
    VG_(strcpy)(draft.message + MOST_LETTERS - sizeof "...", "...");
}

void verdicts_abandon(void) {
  if (!booted) base_fail("the program fails while it is being loaded");
  verdicts_abandoned = true;
  __builtin_trap();
}

static void begin(uint64_t stack, enum finding_kind kind, const char *format, va_list arguments) {
  draft.kind = kind;
  draft.stack = stack;
  draft.details_size = draft.place_count = 0;
  write_message(format, arguments);
}

void verdicts_finding(enum finding_kind kind, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  begin(0, kind, format, arguments);
  va_end(arguments);
}

void verdicts_finding_at(uint64_t stack, enum finding_kind kind, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  begin(stack, kind, format, arguments);
  va_end(arguments);
}

void verdicts_detail(const char *name, uint64_t value) {
  size_t room = sizeof draft.details - draft.details_size;
  ASSERT(room >= DETAIL_ROOM(sizeof value));
  draft.details_size += detail_put_unsigned(draft.details + draft.details_size, room, name, value);
}

void verdicts_place(const char *label, uint64_t stack) {
  ASSERT(draft.place_count < MOST_PLACES);
  draft.places[draft.place_count].label = label;
  draft.places[draft.place_count++].stack = stack;
}

void verdicts_block(const struct block *block) {
  verdicts_detail("block", block_start(block));
  verdicts_detail("block_size", block->size);
  if (block->freed_at) verdicts_place("freed here", block->freed_at);
  verdicts_place("allocated here", block->allocated_at);
}

static void add_text_field(const char *text) {
  output_field(text, VG_(strlen)(text));
}

void verdicts_end(void) {
  touches_report();
  if (draft.stack) {
    output_record(RECORD_SITE);
    stacks_add_field(draft.stack);
  } else {
    stacks_add_site(NULL, 0);
  }
  output_record(RECORD_FINDING);
  output_field(&(struct finding_head){.kind = draft.kind}, sizeof(struct finding_head));
  add_text_field(draft.message);
  output_field(draft.details, draft.details_size);
  for (size_t i = 0; i < draft.place_count; i++) {
    add_text_field(draft.places[i].label);
    stacks_add_field(draft.places[i].stack);
  }
}

void verdicts_die(void) {
  verdicts_end();
  output_record(RECORD_DEAD);
  verdicts_abandon();
}

void verdicts_emit_undecided(const char *reason) {
  touches_report();
  stacks_add_site(NULL, 0);
  output_record(RECORD_UNDECIDED);
  char who[sizeof "rank -2147483648 "];
  output_field(who, VG_(sprintf)(who, "rank %d ", host_world()->identity.rank));
  output_append(reason, VG_(strlen)(reason));
}

void verdicts_undecided(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  write_message(format, arguments);
  va_end(arguments);
  verdicts_emit_undecided(draft.message);
  verdicts_abandon();
}
