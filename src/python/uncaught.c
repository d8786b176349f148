// The rank ends here, so no reference is given back.
#include "python/uncaught.h"

#include <stdio.h>
#include <string.h>

#include "findings/kinds.h"
#include "protocol/guest.h"
#include "protocol/python.h"

enum { MOST_FRAMES = 64, MOST_LETTERS = 1000 };

// Innermost first.
struct traceback {
  struct python_place places[MOST_FRAMES];
  size_t count;
};

// These pass NULL on, and leave no exception set.
static PyObject *member(PyObject *object, const char *name) {
  PyObject *value = object ? PyObject_GetAttrString(object, name) : NULL;
  PyErr_Clear();
  return value;
}

static const char *text_of(PyObject *object) {
  PyObject *text = object ? PyObject_Str(object) : NULL;
  PyObject *bytes = text ? PyUnicode_AsEncodedString(text, "utf-8", "surrogateescape") : NULL;
  PyErr_Clear();
  return bytes ? PyBytes_AsString(bytes) : "";
}

static uint32_t line_of(PyObject *number) {
  long line = number ? PyLong_AsLong(number) : 0;
  PyErr_Clear();
  return line < 0 ? 0 : (uint32_t)line;
}

static void add_innermost(struct traceback *traceback, struct python_place place) {
  if (!strncmp(place.file, "<frozen importlib", strlen("<frozen importlib"))) return;
  traceback->count += traceback->count < MOST_FRAMES;
  memmove(traceback->places + 1, traceback->places, (traceback->count - 1) * sizeof place);
  traceback->places[0] = place;
}

// A syntax error has a place at which no frame has been.
static void follow(struct traceback *traceback, PyObject *value, PyObject *entry) {
  for (PyObject *code; (code = member(member(entry, "tb_frame"), "f_code")); entry = member(entry, "tb_next"))
    add_innermost(traceback,
                  (struct python_place){text_of(member(code, "co_filename")), text_of(member(code, "co_qualname")),
                                        line_of(member(entry, "tb_lineno"))});
  uint32_t line = member(value, "print_file_and_line") ? line_of(member(value, "lineno")) : 0;
  if (line) add_innermost(traceback, (struct python_place){text_of(member(value, "filename")), "<module>", line});
}

static void add_text(const char *text) {
  guest_field(text, strlen(text));
}

static void add_message(PyObject *type, PyObject *value) {
  const char *module = text_of(member(type, "__module__")), *words = text_of(value);
  bool is_plain = !strcmp(module, "builtins") || !strcmp(module, "__main__");
  char message[2 * MOST_LETTERS];
  snprintf(message, sizeof message, "nothing catches %.200s%s%.200s%s%.*s%s", is_plain ? "" : module,
           is_plain ? "" : ".", text_of(member(type, "__qualname__")), *words ? ": " : "", MOST_LETTERS, words,
           strlen(words) > MOST_LETTERS ? "..." : "");
  add_text(message);
}

void uncaught_report(PyObject *type, PyObject *value, PyObject *entry) {
  static struct traceback traceback;
  PyErr_Display(type, value, entry);
  follow(&traceback, value, entry);
  guest_record(RECORD_SITE, NULL, 0);
  guest_stack_field(guest_python_stack(traceback.places, traceback.count));
  struct finding_head head = {.kind = FINDING_EXCEPTION};
  guest_record(RECORD_FINDING, &(struct guest_field){&head, sizeof head}, 1);
  add_message(type, value);
  add_text("");
  guest_record(RECORD_DEAD, NULL, 0);
  guest_wait();
  __builtin_trap();
}
