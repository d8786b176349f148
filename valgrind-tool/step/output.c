#include "step/output.h"

#include "base/bytes.h"

// Half of the area stays free, for rotations and for the record that says that the other half is full.
#define MOST_BYTES (channel->area / 2 - PAGE * 16)

enum { MOST_TEXT = 256 << 20, LAST_WORDS = 200, STANDARD_ERROR = 2, USUAL_BYTES = 640 };

static uint8_t *records;
static size_t used, printed;
static struct record_frame *last_record;
static uint64_t *last_field;
static uint32_t last_stream; // if the last record is a text
static char last_words[LAST_WORDS + 1];

static output_refusal *give_up;

void output_init(output_refusal *refuse) {
  give_up = refuse;
  output_move(0);
}

void output_move(size_t offset) {
  ASSERT(offset <= BATCH_BYTES);
  records = (uint8_t *)channel + CHANNEL_RECORDS(channel->area) + offset;
}

void output_reset(void) {
  used = printed = last_stream = 0;
  last_record = NULL;
  last_field = NULL;
  last_words[0] = 0;
  for (size_t at = 0; at < USUAL_BYTES; at += CACHE_LINE)
    __builtin_prefetch(records + at, 1); // from the explorer's core
}

size_t output_size(void) {
  return used;
}

void output_record(enum record_kind kind) {
  ASSERT(used % sizeof *last_field == 0 && used < channel->area / 2);
  last_record = (struct record_frame *)(records + used);
  *last_record = (struct record_frame){kind, 0};
  used += sizeof *last_record;
  last_field = NULL;
  last_stream = 0;
}

void output_append(const void *bytes, size_t size) {
  ASSERT(last_field);
  if (used + least(size, MOST_BYTES) > MOST_BYTES) {
    output_reset();
    give_up("sends more than %lu MB without waiting for anything%s", channel->area / 2 >> 20,
            space_advice(channel->space_limit));
  }
  uint8_t *end = (uint8_t *)(last_field + 1) + *last_field;
  bytes_copy(end, bytes, size);
  *last_field += size;
  used = round_up((size_t)(end + size - records), sizeof *last_field);
}

void output_field(const void *bytes, size_t size) {
  ASSERT(last_record && last_record->fields < UINT32_MAX);
  last_record->fields++;
  last_field = (uint64_t *)(records + used);
  *last_field = 0;
  used += sizeof *last_field;
  output_append(bytes, size);
}

static void note_last_words(const char *text, size_t size) {
  size_t added = least(size, LAST_WORDS), length = VG_(strlen)(last_words), kept = least(length, LAST_WORDS - added);
  bytes_copy(last_words, last_words + length - kept, kept);
  for (const char *letter = text + size - added; letter < text + size; letter++) {
    bool blank = (uint8_t)*letter <= ' ';
    if (!blank || (kept && last_words[kept - 1] != ' ')) last_words[kept++] = blank ? ' ' : *letter;
  }
  last_words[kept] = 0;
}

void output_text(uint32_t stream, const void *bytes, size_t size) {
  if ((printed += size) > MOST_TEXT) {
    output_reset();
    give_up("prints more than %d MB between two MPI calls", MOST_TEXT >> 20);
  }
  if (stream == STANDARD_ERROR) note_last_words(bytes, size);
  if (last_stream != stream) {
    output_record(RECORD_TEXT);
    output_field(&stream, sizeof stream);
    output_field(NULL, 0);
    last_stream = stream;
  }
  output_append(bytes, size);
}

const char *output_last_words(void) {
  size_t length = VG_(strlen)(last_words);
  if (length && last_words[length - 1] == ' ') last_words[length - 1] = 0;
  return last_words;
}

void output_rotate(size_t first, size_t middle) {
  ASSERT(first <= middle && middle <= used);
  size_t moved = used - middle;
  bytes_copy(records + used, records + middle, moved);
  bytes_copy(records + first + moved, records + first, middle - first);
  bytes_copy(records + first, records + used, moved);
  last_stream = 0;
}
