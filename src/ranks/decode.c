#include "ranks/decode.h"

#include "ranks/worker.h"
#include "support/invariant.h"

struct bytes decode_field(const uint8_t **at) {
  uint64_t size;
  memcpy(&size, *at, sizeof size);
  struct bytes field = {*at + sizeof size, size};
  *at += sizeof size + ((size + 7) & ~(uint64_t)7);
  return field;
}

static const uint8_t *read_fields(struct decoder *decoder, const uint8_t *at, uint32_t count) {
  decoder->fields.count = 0;
  for (uint32_t i = 0; i < count; i++) array_push(&decoder->fields, decode_field(&at));
  return at;
}

static struct bytes field(const struct decoder *decoder, size_t index) {
  return index < decoder->fields.count ? decoder->fields.items[index] : (struct bytes){"", 0};
}

static uint32_t intern_field(struct decoder *decoder, struct bytes field) {
  return intern_add(&decoder->store->fields, field.bytes, field.size);
}

static uint32_t intern_record(struct decoder *decoder, enum record_kind kind, uint32_t site, const struct bytes *fields,
                              size_t count) {
  array_reserve(&decoder->record, RECORD_HEADER_WORDS + count);
  uint32_t *record = decoder->record.items;
  record[0] = kind;
  record[1] = site;
  for (size_t i = 0; i < count; i++) record[RECORD_HEADER_WORDS + i] = intern_field(decoder, fields[i]);
  return intern_add_words(&decoder->store->records, record, RECORD_HEADER_WORDS + count);
}

static uint32_t decode_site(struct decoder *decoder) {
  uint32_t site[] = {intern_field(decoder, field(decoder, 0)), intern_field(decoder, field(decoder, 1))};
  return tuples_add(&decoder->store->sites, site);
}

static uint32_t decode_text(struct decoder *decoder) {
  uint32_t stream = decoder->streams[*(const uint32_t *)field(decoder, 0).bytes];
  struct bytes fields[] = {{&stream, sizeof stream}, field(decoder, 1)};
  return stream != STREAM_DROPPED && fields[1].size ? intern_record(decoder, RECORD_TEXT, 0, fields, 2) : 0;
}

// A buffer that is released belongs to no site, so its finding has the stack of its frames.
static uint32_t site_of_frames(struct decoder *decoder) {
  const struct frame *frames = field(decoder, BUFFER_FRAMES).bytes;
  size_t depth = field(decoder, BUFFER_FRAMES).size / sizeof *frames;
  uint64_t *stack = alloc_zeroed(depth, sizeof *stack);
  for (size_t i = 0; i < depth; i++) stack[i] = frames[i].pc;
  uint32_t site[] = {intern_field(decoder, (struct bytes){stack, depth * sizeof *stack}), 0};
  free(stack);
  return tuples_add(&decoder->store->sites, site);
}

static uint32_t buffer_finding(struct decoder *decoder, uint32_t site, const struct verdict *verdict,
                               enum buffer_event event) {
  const char *label = event == BUFFER_EXPOSED ? "exposed here" : "began the operation";
  struct finding_head head = {.kind = verdict->finding};
  struct bytes fields[] = {{&head, sizeof head},
                           {verdict->text, strlen(verdict->text)},
                           {"", 0},
                           {label, strlen(label)},
                           field(decoder, BUFFER_RUNS)};
  return intern_record(decoder, RECORD_FINDING, event == BUFFER_RELEASED ? site_of_frames(decoder) : site, fields,
                       buffer_asks_lifetime(event) ? 5 : 2);
}

static uint32_t decode_buffer(struct decoder *decoder, uint32_t site) {
  struct bytes fields[BUFFER_FIELDS];
  for (size_t i = 0; i < BUFFER_FIELDS; i++) fields[i] = field(decoder, i);
  enum buffer_event event = ((const struct buffer_head *)fields[BUFFER_HEAD].bytes)->event;
  const struct call *call = event == BUFFER_RELEASED ? NULL : site_call(decoder->store, site);
  size_t judged = variables_judged(decoder->variables);
  const struct verdict *verdict =
      variables_judge(decoder->variables, fields, call, decoder->worker ? worker_pid(decoder->worker) : 0);
  decoder->has_used_worker |= variables_judged(decoder->variables) != judged;
  if (fields[BUFFER_FRAMES].size && !verdict->is_passing && decoder->worker)
    worker_settle(decoder->worker, ((const struct buffer_key *)fields[BUFFER_KEY].bytes)->key);
  decoder->has_cut = verdict->is_fatal;
  switch (verdict->outcome) {
  case OUTCOME_FINE: return 0;
  case OUTCOME_FINDING: return buffer_finding(decoder, site, verdict, event);
  case OUTCOME_UNKNOWN: {
    uint32_t stack =
        buffer_asks_lifetime(event) ? intern_field(decoder, fields[BUFFER_RUNS]) : site_stack(decoder->store, site);
    uint32_t subject = verdict->text ? intern_field(decoder, (struct bytes){verdict->text, strlen(verdict->text)}) : 0;
    bounds_add(&decoder->bounds, (struct bound){verdict->bound, {NO_RANK, .stack = stack}, subject});
    return 0;
  }
  }
  UNREACHABLE();
}

// The tool can't tell the program's own access to a pending buffer from one that a Fortran compiler has added.
static uint32_t decode_finding(struct decoder *decoder, uint32_t site) {
  enum { HEAD, MESSAGE, DETAILS, LABEL, BEGUN };
  struct finding_head head = *(const struct finding_head *)field(decoder, HEAD).bytes;
  bool is_access = head.kind == FINDING_MEM_OWNED_READ || head.kind == FINDING_MEM_OWNED_WRITE ||
                   head.kind == FINDING_MEM_OWNED_LOST;
  decoder->has_used_worker |= is_access;
  char *message = is_access ? variables_explain_access(decoder->variables,
                                                       store_field(decoder->store, site_stack(decoder->store, site)),
                                                       field(decoder, BEGUN), worker_pid(decoder->worker))
                            : NULL;
  if (message) {
    head.kind = FINDING_COPIED_ARGUMENT;
    decoder->fields.items[HEAD].bytes = &head;
    decoder->fields.items[MESSAGE] = (struct bytes){message, strlen(message)};
  }
  uint32_t record = intern_record(decoder, RECORD_FINDING, site, decoder->fields.items, decoder->fields.count);
  free(message);
  return record;
}

static uint32_t decode_bound(struct decoder *decoder, uint32_t site) {
  const struct bound_head *head = field(decoder, 0).bytes;
  uint32_t stack = field(decoder, 2).size ? intern_field(decoder, field(decoder, 2)) : site_stack(decoder->store, site);
  bounds_add(&decoder->bounds,
             (struct bound){head->kind, {NO_RANK, .stack = stack}, intern_field(decoder, field(decoder, 1))});
  return 0;
}

static uint32_t decode_leaps(struct decoder *decoder) {
  const struct leap *leaps = field(decoder, 0).bytes;
  size_t count = decoder->keeps_leaps ? field(decoder, 0).size / sizeof *leaps : 0;
  for (size_t i = 0; i < count; i++) array_push(&decoder->leaps, leaps[i]);
  return 0;
}

// A thread that isn't in a call waits in this record, so its stack becomes the site.
static uint32_t decode_thread(struct decoder *decoder) {
  uint32_t site[] = {intern_field(decoder, field(decoder, 1)), 0};
  return intern_record(decoder, RECORD_THREAD, tuples_add(&decoder->store->sites, site), decoder->fields.items, 1);
}

// The record, or 0 if it has no effect.
static uint32_t decode_record(struct decoder *decoder, enum record_kind kind, uint32_t site) {
  if (kind == RECORD_SEND && field(decoder, 2).size <= UINT32_MAX)
    tuples_add(&decoder->store->message_sizes, &(uint32_t){(uint32_t)field(decoder, 2).size});
  switch (kind) {
  case RECORD_TEXT: return decode_text(decoder);
  case RECORD_BUFFER: return decode_buffer(decoder, site);
  case RECORD_BOUND: return decode_bound(decoder, site);
  case RECORD_LEAPS: return decode_leaps(decoder);
  case RECORD_THREAD: return decode_thread(decoder);
  case RECORD_TURN:
  case RECORD_HANDOVER:
  case RECORD_LESSON:
  case RECORD_SWITCH:
  case RECORD_TOUCH: return intern_record(decoder, kind, 0, decoder->fields.items, decoder->fields.count);
  case RECORD_FINDING: return decode_finding(decoder, site);
  case RECORD_SEND:
  case RECORD_RECEIVE:
  case RECORD_JOIN:
  case RECORD_DRAIN:
  case RECORD_CANCEL:
  case RECORD_RELEASE:
  case RECORD_EXPOSE:
  case RECORD_CONCEAL:
  case RECORD_ACCESS:
  case RECORD_EPOCH:
  case RECORD_OCCUPY:
  case RECORD_IO:
  case RECORD_START:
  case RECORD_WAIT:
  case RECORD_PROBE:
  case RECORD_WINDOW_POLL:
  case RECORD_FILE:
  case RECORD_ATOMIC:
  case RECORD_STUDY:
  case RECORD_PAUSE:
  case RECORD_EXIT:
  case RECORD_DEAD:
  case RECORD_UNDECIDED: return intern_record(decoder, kind, site, decoder->fields.items, decoder->fields.count);
  case RECORD_SITE:
  case RECORD_PROFILE: break; // decode_step takes these
  }
  UNREACHABLE();
}

// It goes first, since the call has to stay last.
static void add_profile(struct decoder *decoder, struct bytes head, uint64_t calls) {
  array_insert(&decoder->effects, 0,
               intern_record(decoder, RECORD_PROFILE, 0, (struct bytes[]){head, {&calls, sizeof calls}}, 2));
}

// The tool tells of threads after the running one has made its call.
static size_t place_of(const struct decoder *decoder, enum record_kind kind) {
  const words *effects = &decoder->effects;
  if (kind == RECORD_LESSON) return 0;
  bool follows_call = (kind == RECORD_THREAD || kind == RECORD_HANDOVER) && effects->count &&
                      record_kind(decoder->store, effect_record(effects->items[effects->count - 1])) >= RECORD_START;
  return effects->count - follows_call;
}

// The records are in the cache of the worker's core, and each says only where the next begins.
static void fetch(const uint8_t *records, size_t size) {
  enum { CACHE_LINE = 64, MOST_FETCHED = 1024 };
  for (size_t at = 0; at < size && at < MOST_FETCHED; at += CACHE_LINE) __builtin_prefetch(records + at);
}

void decode_step(struct decoder *decoder, const uint8_t *records, size_t size) {
  fetch(records, size);
  decoder->effects.count = 0;
  decoder->has_cut = false;
  uint32_t site = 0, opens = 0;
  uint64_t calls = 0;
  struct bytes profile = {0};
  for (const uint8_t *at = records; at < records + size && !decoder->has_cut;) {
    const struct record_frame *frame = (const struct record_frame *)at;
    at = read_fields(decoder, at + sizeof *frame, frame->fields);
    if (frame->kind == RECORD_SITE) {
      site = decode_site(decoder);
      opens = field(decoder, 2).size ? EFFECT_RESUMES_SITE : EFFECT_OPENS_SITE;
      calls += field(decoder, 1).size && opens == EFFECT_OPENS_SITE;
    } else if (frame->kind == RECORD_PROFILE) {
      profile = field(decoder, 0);
    } else {
      uint32_t record = decode_record(decoder, frame->kind, site);
      if (!record) continue;
      bool placed = record_site(decoder->store, record) != 0 && frame->kind != RECORD_THREAD;
      array_insert(&decoder->effects, place_of(decoder, frame->kind), placed ? record | opens : record);
      if (placed) opens = 0;
    }
  }
  if (decoder->has_cut) array_push(&decoder->effects, intern_record(decoder, RECORD_DEAD, site, NULL, 0));
  if (profile.bytes) add_profile(decoder, profile, calls);
}

void decode_failure(struct decoder *decoder, const char *reason) {
  decoder->effects.count = 0;
  array_push(&decoder->effects,
             intern_record(decoder, RECORD_UNDECIDED, 0, &(struct bytes){reason, strlen(reason)}, 1));
}

void decoder_free(struct decoder *decoder) {
  bounds_free(&decoder->bounds);
  free(decoder->leaps.items);
  free(decoder->effects.items);
  free(decoder->record.items);
  free(decoder->fields.items);
}
