#include "support/text_json.h"

#include <stdbool.h>
#include <stdint.h>
#include <string.h>
#include <unistr.h>

#include "support/alloc.h"

enum { STAND_INS = 0xF700 };

json_t *text_json(const void *bytes, size_t size) {
  struct text text;
  FILE *out = text_open(&text);
  for (const uint8_t *at = bytes, *end = at + size; at < end;) {
    ucs4_t character;
    int length = u8_mbtoucr(&character, at, (size_t)(end - at));
    if (length > 0 && character >> 7 != (STAND_INS >> 7) + 1) {
      at += fwrite_unlocked(at, 1, (size_t)length, out);
      continue;
    }
    uint8_t stand_in[3];
    fwrite_unlocked(stand_in, 1, (size_t)u8_uctomb(stand_in, STAND_INS + *at++, sizeof stand_in), out);
  }
  text_close(&text);
  json_t *string = json_stringn_nocheck(text.bytes, text.size);
  free(text.bytes);
  return string;
}

json_t *string_json(const char *string) {
  return string ? text_json(string, strlen(string)) : json_null();
}
