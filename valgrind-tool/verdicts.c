#include "verdicts.h"

#include "output.h"
#include "rank.h"
#include "stacks.h"
#include "step.h"
#include "touches.h"

enum { MOST_LETTERS = 1024, MOST_PLACES = 4 };

static struct {
  enum finding_kind kind;
  uint64_t stack;
  char message[MOST_LETTERS], details[MOST_LETTERS];
  size_t place_count;
  struct {
    const char *label;
    uint64_t stack;
  } places[MOST_PLACES];
} draft;

static void begin(uint64_t stack, enum finding_kind kind, const char *format, va_list arguments) {
  draft.kind = kind;
  draft.stack = stack;
  draft.details[0] = 0;
  draft.place_count = 0;
  VG_(vsnprintf)(draft.message, MOST_LETTERS, format, arguments);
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
  int length = (int)VG_(strlen)(draft.details);
  VG_(snprintf)(draft.details + length, MOST_LETTERS - length, "%s=%lu\n", name, value);
}

void verdicts_place(const char *label, uint64_t stack) {
  tl_assert(draft.place_count < MOST_PLACES);
  draft.places[draft.place_count].label = label;
  draft.places[draft.place_count++].stack = stack;
}

void verdicts_block(const struct block *block) {
  verdicts_detail("block", block_start(block));
  verdicts_detail("block_size", block->size);
  if (block->freed_at) verdicts_place("freed here", block->freed_at);
  verdicts_place("allocated here", block->allocated_at);
}

void verdicts_owner(const struct claim *owner) {
  static char label[MOST_LETTERS];
  VG_(snprintf)(label, sizeof label, "began the %s", owner->label);
  verdicts_place(label, owner->stack);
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
    output_site(NULL, 0);
  }
  output_record(RECORD_FINDING);
  output_field(&(struct finding_head){.kind = draft.kind}, sizeof(struct finding_head));
  add_text_field(draft.message);
  add_text_field(draft.details);
  for (size_t i = 0; i < draft.place_count; i++) {
    add_text_field(draft.places[i].label);
    stacks_add_field(draft.places[i].stack);
  }
}

void verdicts_die(void) {
  verdicts_end();
  output_record(RECORD_DEAD);
  step_abandon();
}

void verdicts_emit_undecided(const char *reason) {
  touches_report();
  output_site(NULL, 0);
  output_record(RECORD_UNDECIDED);
  VG_(snprintf)(draft.details, MOST_LETTERS, "rank %d %s", rank->identity.rank, reason);
  add_text_field(draft.details);
}

void verdicts_undecided(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  VG_(vsnprintf)(draft.message, MOST_LETTERS, format, arguments);
  va_end(arguments);
  verdicts_emit_undecided(draft.message);
  step_abandon();
}
