#include "findings/details.h"

#include <inttypes.h>

#include "protocol/details.h"
#include "support/invariant.h"
#include "support/text_json.h"

static json_t *numbers_json(const char *value, size_t size) {
  struct text text;
  fputc('{', text_open(&text));
  for (size_t at = 0; at < size; at += sizeof(int32_t)) {
    int32_t number;
    memcpy(&number, value + at, sizeof number);
    fprintf(text.out, "%s%" PRId32, at ? ", " : "", number);
  }
  fputc('}', text.out);
  json_t *result = json_string(text_close(&text));
  free(text.bytes);
  return result;
}

static uint64_t number_at(const char *value, size_t size) {
  uint64_t number;
  assert(size == sizeof number);
  memcpy(&number, value, sizeof number);
  return number;
}

static json_t *value_json(enum detail_type type, const char *value, size_t size) {
  switch (type) {
  case DETAIL_SIGNED: return json_sprintf("%" PRId64, (int64_t)number_at(value, size));
  case DETAIL_UNSIGNED: return json_sprintf("%" PRIu64, number_at(value, size));
  case DETAIL_FLAG: return json_string(*value ? "true" : "false");
  case DETAIL_NUMBERS: return numbers_json(value, size);
  case DETAIL_TEXT: return text_json(value, size);
  }
  UNREACHABLE();
}

json_t *details_read(struct bytes field) {
  json_t *details = json_object();
  for (size_t at = 0; at < field.size;) {
    const char *start = (const char *)field.bytes + at;
    struct detail detail;
    assert(sizeof detail <= field.size - at);
    memcpy(&detail, start, sizeof detail);
    at += DETAIL_ROOM((size_t)detail.size);
    assert(at <= field.size && !detail.name[sizeof detail.name - 1]);
    json_object_set_new(details, detail.name, value_json(detail.type, start + sizeof detail, detail.size));
  }
  return details;
}

void finding_detail(struct finding *finding, const char *name, int64_t value) {
  if (!finding->details) finding->details = json_object();
  json_object_set_new(finding->details, name, json_sprintf("%" PRId64, value));
}

void finding_take_details(struct finding *finding, struct bytes field) {
  json_decref(finding->details);
  finding->details = details_read(field);
}
