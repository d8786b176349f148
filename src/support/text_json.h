// Between bytes and the strings of JSON, in which a byte that isn't valid UTF-8 is U+F700 plus the byte.
#ifndef AISLINN_SUPPORT_TEXT_JSON_H
#define AISLINN_SUPPORT_TEXT_JSON_H

#include <jansson.h>

json_t *text_json(const void *bytes, size_t size);

// JSON's null for NULL.
json_t *string_json(const char *string);

#endif
