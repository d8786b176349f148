#include "debuginfo/phrases.h"

#include <ctype.h>
#include <string.h>

struct phrase phrase_of(const char *text) {
  return (struct phrase){text, text + strlen(text)};
}

static bool take_phrase(struct phrase *rest, struct phrase wanted) {
  ptrdiff_t length = wanted.end - wanted.start;
  if (rest->end - rest->start < length || strncasecmp(rest->start, wanted.start, (size_t)length)) return false;
  rest->start += length;
  return true;
}

bool phrase_take(struct phrase *rest, const char *text) {
  return take_phrase(rest, phrase_of(text));
}

bool phrase_is(struct phrase phrase, const char *text) {
  return phrase_take(&phrase, text) && phrase_is_empty(phrase);
}

static bool is_in_name(char letter) {
  return isalnum((unsigned char)letter) || letter == '_';
}

struct phrase phrase_take_name(struct phrase *rest) {
  const char *start = rest->start;
  while (rest->start < rest->end && is_in_name(*rest->start)) rest->start++;
  return (struct phrase){start, rest->start};
}

static int nesting_of(char letter) {
  return (letter == '(' || letter == '[') - (letter == ')' || letter == ']');
}

bool phrase_take_group(struct phrase *rest, struct phrase *inside) {
  if (phrase_is_empty(*rest) || nesting_of(*rest->start) <= 0) return false;
  int depth = 0;
  for (const char *at = rest->start; at < rest->end; at++) {
    if ((depth += nesting_of(*at))) continue;
    *inside = (struct phrase){rest->start + 1, at};
    rest->start = at + 1;
    return true;
  }
  return false;
}

struct phrase phrase_take_item(struct phrase *rest, char separator) {
  struct phrase item = {rest->start, rest->start};
  for (int depth = 0; item.end < rest->end && (depth || *item.end != separator); item.end++)
    depth += nesting_of(*item.end);
  rest->start = item.end + (item.end < rest->end);
  return item;
}

struct phrase phrase_take_keyword(struct phrase *rest) {
  struct phrase after = *rest, name = phrase_take_name(&after);
  if (!phrase_take(&after, "=") || phrase_take(&after, "=")) return (struct phrase){rest->start, rest->start};
  *rest = after;
  return name;
}

bool phrase_names(struct phrase phrase, const char *name) {
  while (!phrase_is_empty(phrase)) {
    bool is_component = phrase_take(&phrase, "%");
    struct phrase word = phrase_take_name(&phrase);
    if (!is_component && phrase_is(word, name)) return true;
    phrase.start += phrase_is_empty(word) && !is_component;
  }
  return false;
}

bool phrase_find_call(struct phrase statement, struct phrase procedure, struct phrase *arguments) {
  int calls = 0;
  while (!phrase_is_empty(statement)) {
    struct phrase name = phrase_take_name(&statement), rest = statement;
    statement.start += phrase_is_empty(name);
    while (!phrase_is_empty(name) && isdigit((unsigned char)*name.start)) name.start++; // a label
    if (!phrase_take(&name, "call")) continue;
    phrase_take(&name, "p");
    if (!take_phrase(&name, procedure) || !phrase_is_empty(name)) continue;
    *arguments = name;
    phrase_take_group(&rest, arguments);
    if (!phrase_is_empty(rest) && *rest.start != ';') return false;
    calls++;
  }
  return calls == 1;
}
