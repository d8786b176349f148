#include "mpi/calls/report.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "mpi/calls/handler.h"

enum { MESSAGE_SIZE = 768 };
enum severity { WARNING, ERROR };

static const enum severity severities[FINDING_KINDS] = {
#define FINDING(id, key, class, severity, name, hint) [FINDING_##id] = severity,
#include "findings/kinds.def"
#undef FINDING
};

#define PRINT_REST(text, format)                                                                                       \
  char text[MESSAGE_SIZE];                                                                                             \
  va_list arguments;                                                                                                   \
  va_start(arguments, format);                                                                                         \
  vsnprintf(text, sizeof text, format, arguments);                                                                     \
  va_end(arguments)

static void add_text(const char *text) {
  guest_field(text, strlen(text));
}

static void append_text(const char *text) {
  guest_append(text, strlen(text));
}

static void place_at(uint64_t stack) {
  guest_record(RECORD_SITE, NULL, 0);
  guest_stack_field(stack);
  if (current) current->has_site = false;
}

static void emit(const struct remark *remark, bool returned, const char *message) {
  struct finding_head head = {remark->kind, returned};
  if (remark->place)
    place_at(remark->place);
  else
    entry_site();
  guest_record(RECORD_FINDING, &(struct guest_field){&head, sizeof head}, 1);
  add_text("");
  if (current && !remark->place) {
    append_text(entry_name());
    append_text(": ");
  }
  append_text(message);
  append_text(".");
  guest_field(remark->details ? remark->details->bytes : "", remark->details ? remark->details->size : 0);
  if (remark->stack) {
    add_text(remark->label);
    guest_stack_field(remark->stack);
  }
  if (remark->allocation) {
    add_text("allocated here");
    guest_stack_field(remark->allocation);
  }
  if (returned || remark->goes_on || severities[remark->kind] == WARNING) return;
  guest_record(remark->fatal ? RECORD_DEAD : RECORD_PAUSE, NULL, 0);
  entry_wait();
}

static noreturn void emit_rejection(enum finding_kind kind, int code, const struct remark_details *details,
                                    const char *message) {
  emit(&(struct remark){kind, .fatal = true, .details = details}, handler_returns(current->subject), message);
  entry_fail(code);
}

void reject(enum finding_kind kind, int code, const char *format, ...) {
  PRINT_REST(message, format);
  emit_rejection(kind, code, NULL, message);
}

void reject_value(enum finding_kind kind, int code, const char *name, enum show show, int64_t value, const char *format,
                  ...) {
  PRINT_REST(rule, format);
  struct remark_details details = {0};
  ADD_DETAIL(&details, signed, "value", value);
  if (entry_position(name)) ADD_DETAIL(&details, signed, "arg_position", entry_position(name));
  char message[2 * MESSAGE_SIZE];
  snprintf(message, sizeof message, "%s is %s, but %s", name, shown(show, value).text, rule);
  emit_rejection(kind, code, &details, message);
}

void report(enum finding_kind kind, const char *format, ...) {
  PRINT_REST(message, format);
  emit(&(struct remark){.kind = kind}, false, message);
}

void report_fatal(enum finding_kind kind, const char *format, ...) {
  PRINT_REST(message, format);
  emit(&(struct remark){kind, .fatal = true}, false, message);
  __builtin_trap();
}

void report_remark(const struct remark *remark, const char *format, ...) {
  PRINT_REST(message, format);
  emit(remark, false, message);
}

SIDE_PATH void report_bound(enum bound_kind kind, const char *subject) {
  entry_record(RECORD_BOUND, &(struct bound_head){kind}, sizeof(struct bound_head));
  if (subject) add_text(subject);
}

struct shown shown(enum show show, int64_t value) {
  struct shown result;
  function_format_value(show, value, result.text, sizeof result.text);
  return result;
}
