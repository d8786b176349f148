#include "findings/report.h"

#include "findings/allowance.h"
#include "findings/frames.h"
#include "findings/libraries.h"
#include "findings/wording.h"
#include "support/invariant.h"
#include "support/text_json.h"

enum { FORMAT = 1, MOST_LISTED = 200 };

// Ids, lines and columns count from 1.
static json_t *unless_zero(json_int_t number) {
  return number ? json_integer(number) : json_null();
}

static json_t *words_json(const words *list) {
  json_t *array = json_array();
  array_each(word, list) json_array_append_new(array, json_integer(*word));
  return array;
}

static json_t *stack_index(struct report *report, uint32_t stack) {
  if (!stack) return json_null();
  uint32_t index = tuples_add(&report->stack_fields, &stack);
  if (index < json_array_size(report->stacks)) return json_integer(index);
  place_list frames = frames_of(report->findings->store, report->findings->places, stack);
  json_t *list = json_array();
  array_each(frame, &frames) {
    json_array_append_new(list, json_pack("{sososososo sb}", "function", string_json(frame->function), "file",
                                          string_json(frame->file), "line", unless_zero(frame->line), "column",
                                          unless_zero(frame->column), "module", string_json(frame->module), "user",
                                          frame->user));
  }
  free(frames.items);
  json_array_append_new(report->stacks, list);
  return json_integer(index);
}

json_t *report_location(struct report *report, struct location location) {
  place_list frames = frames_of(report->findings->store, report->findings->places, location.stack);
  const struct place *own = frames_own(&frames), place = own ? *own : (struct place){0};
  const struct place *inside = libraries_inside(&frames).innermost;
  char *library = inside ? libraries_name(inside) : NULL;
  free(frames.items);
  json_t *entry =
      json_pack("{so sosososo soso}", "rank", location.rank < 0 ? json_null() : json_integer(location.rank), "file",
                string_json(place.file), "line", unless_zero(place.line), "function", string_json(place.function),
                "label", location.label.size ? text_json(location.label.bytes, location.label.size) : json_null(),
                "stack", stack_index(report, location.stack), "event", unless_zero(location.event));
  if (location.thread) json_object_set_new(entry, "thread", json_integer(location.thread));
  if (library) json_object_set_new(entry, "library", string_json(library));
  free(library);
  return entry;
}

static json_t *locations_json(struct report *report, const locations *list) {
  json_t *array = json_array();
  array_each(location, list) json_array_append_new(array, report_location(report, *location));
  return array;
}

static json_t *call_json(struct report *report, const struct event *call) {
  const struct store *store = report->findings->store;
  return json_pack("{sssososI}", "function", wording_function(store, call->site, ""), "arguments",
                   wording_arguments(store, call->site), "stack", stack_index(report, site_stack(store, call->site)),
                   "ordinal", (json_int_t)call->ordinal);
}

static json_t *match_json(const struct store *store, const struct event *event) {
  return json_pack("{sososisisI}", "send", unless_zero(event->send), "receive", unless_zero(event->call), "source",
                   event->peer, "tag", ((const struct send_head *)record_head(store, event->record))->tag, "bytes",
                   (json_int_t)record_bytes(store, event->record, 2).size);
}

static json_t *output_json(const struct store *store, uint32_t record) {
  struct bytes text = record_bytes(store, record, 1);
  return json_pack("{ssso}", "stream", stream_name(record_words(store, record, 0).items[0]), "text",
                   text_json(text.bytes, text.size < LONGEST_EVENT_TEXT ? text.size : LONGEST_EVENT_TEXT));
}

static json_t *event_members(struct report *report, const struct event *event) {
  const struct store *store = report->findings->store;
  switch (event->kind) {
  case EVENT_CALL: return call_json(report, event);
  case EVENT_MATCH: return match_json(store, event);
  case EVENT_COLLECTIVE: return json_pack("{so}", "calls", words_json(&event->calls));
  case EVENT_RETURN:
    return json_pack("{sosbso*}", "call", unless_zero(event->call), "early", event->early, "send",
                     event->send ? json_integer(event->send) : NULL);
  case EVENT_WINDOW:
    return json_pack("{sosiss}", "call", unless_zero(event->call), "target", event->peer, "text", event->text);
  case EVENT_FILE: return json_pack("{soso}", "call", unless_zero(event->call), "text", string_json(event->text));
  case EVENT_OUTPUT: return output_json(store, event->record);
  case EVENT_EXIT: return json_pack("{si}", "status", *(const int32_t *)record_head(store, event->record));
  }
  UNREACHABLE();
}

static const char *event_name(enum event_kind kind) {
  switch (kind) {
  case EVENT_CALL: return "call";
  case EVENT_MATCH: return "match";
  case EVENT_COLLECTIVE: return "collective";
  case EVENT_RETURN: return "return";
  case EVENT_WINDOW: return "window";
  case EVENT_FILE: return "file";
  case EVENT_OUTPUT: return "output";
  case EVENT_EXIT: return "exit";
  }
  UNREACHABLE();
}

// Ranks that have left out as many calls from a stack share an entry.
static json_t *gap_json(struct report *report, const struct trace *trace) {
  const struct store *store = report->findings->store;
  json_t *holds = json_array();
  struct tuples entries;
  tuples_init(&entries, 3);
  array_each(tally, &trace->tallies) {
    if (!tally->left_out) continue;
    uint32_t stack = site_stack(store, tally->site);
    uint32_t entry =
        tuples_add(&entries, (uint32_t[]){stack, site_call(store, tally->site)->function, tally->left_out});
    if (entry == json_array_size(holds))
      json_array_append_new(holds,
                            json_pack("{sssosIs[]}", "function", wording_function(store, tally->site, ""), "stack",
                                      stack_index(report, stack), "count", (json_int_t)tally->left_out, "ranks"));
    json_array_append_new(json_object_get(json_array_get(holds, entry), "ranks"), json_integer(tally->rank));
  }
  tuples_free(&entries);
  return json_pack("{sssIso}", "kind", "gap", "count", (json_int_t)(trace->last_id - trace->events.count), "holds",
                   holds);
}

static json_t *trace_json(struct report *report, const struct trace *trace) {
  json_t *events = json_array();
  array_each(event, &trace->events) {
    json_t *entry = json_pack("{sIsssiss*}", "id", (json_int_t)event->id, "kind", event_name(event->kind), "rank",
                              event->rank, "choice", event->choice);
    json_object_update_new(entry, event_members(report, event));
    if (event->thread) json_object_set_new(entry, "thread", json_integer(event->thread));
    json_array_append_new(events, entry);
  }
  if (trace->events.count && trace->events.count < trace->last_id)
    json_array_insert_new(events, trace->gap, gap_json(report, trace));
  return events;
}

// A long output keeps its end, which is nearer to the finding.
static json_t *close_printed(size_t place, struct text *text, size_t longest) {
  text_close(text);
  size_t skipped = text->size > longest ? text->size - longest : 0;
  if (skipped) memcpy(text->bytes + skipped, "[...]", strlen("[...]"));
  json_t *printed = json_pack("{sissso}", "rank", (int)(place / STREAMS), "stream", stream_name(place % STREAMS),
                              "text", text_json(text->bytes + skipped, text->size - skipped));
  free(text->bytes);
  return printed;
}

static json_t *printed_json(const struct store *store, const struct trace *trace) {
  size_t places = 0, longest = trace->longest_output ? trace->longest_output : LONGEST_OUTPUT;
  array_each(printed, &trace->printed) {
    if ((size_t)printed->rank * STREAMS >= places) places = ((size_t)printed->rank + 1) * STREAMS;
  }
  struct text *texts = alloc_zeroed(places + 1, sizeof *texts);
  array_each(printed, &trace->printed) {
    struct text *text = &texts[(size_t)printed->rank * STREAMS + record_words(store, printed->record, 0).items[0]];
    struct bytes piece = record_bytes(store, printed->record, 1);
    fwrite(piece.bytes, 1, piece.size, text->out ? text->out : text_open(text)); // text_close notices a failure
  }
  json_t *all = json_array();
  for (size_t place = 0; place < places; place++)
    if (texts[place].out) json_array_append_new(all, close_printed(place, &texts[place], longest));
  free(texts);
  return all;
}

static json_t *waits_json(const struct store *store, const struct finding *finding) {
  json_t *waits = json_array();
  array_each(stuck, &finding->stuck) {
    json_t *wait = json_pack("{siss?sososbso}", "rank", stuck->rank, "function",
                             wording_function(store, stuck->site, NULL), "event", unless_zero(stuck->event), "on",
                             words_json(&stuck->on), "any", stuck->any, "text", string_json(stuck->text));
    if (stuck->thread >= 0)
      json_object_update_new(
          wait, json_pack("{siso}", "thread", stuck->thread, "on_threads", words_json(&stuck->on_threads)));
    json_array_append_new(waits, wait);
  }
  return waits;
}

static json_t *sides_json(const struct finding *finding) {
  json_t *sides = json_array();
  array_each(side, &finding->sides) {
    json_array_append_new(sides, json_pack("{sossso}", "ranks", words_json(&side->ranks), "function", side->function,
                                           "arguments", json_incref(side->arguments)));
  }
  return sides;
}

static json_t *citation_json(struct report *report, struct citation call) {
  if (!call.site) return json_null();
  json_t *entry = call_json(report, &(struct event){.site = call.site, .ordinal = call.ordinal});
  json_object_update_new(entry, json_pack("{sisoso}", "rank", call.rank, "event", unless_zero(call.event), "sends",
                                          unless_zero(call.sends)));
  return entry;
}

static json_t *passing_json(struct report *report, const struct cause *cause) {
  json_t *sequels = json_array();
  array_each(sequel, &cause->sequels) {
    json_array_append_new(sequels, json_pack("{sososs?}", "call", citation_json(report, sequel->call), "send",
                                             citation_json(report, sequel->send), "choice", sequel->choice));
  }
  return json_pack("{soso}", "sequels", sequels, "calls_followed", unless_zero((json_int_t)cause->calls_followed));
}

static json_t *cause_json(struct report *report, const struct cause *cause) {
  if (!cause->kind) return json_null();
  json_t *entry =
      json_pack("{sssosososs?}", "kind", cause_name(cause->kind), "ranks", words_json(&cause->ranks), "others",
                words_json(&cause->others), "event", unless_zero(cause->event), "choice", cause->choice);
  json_object_set_new(entry, "call", citation_json(report, cause->call));
  json_object_set_new(entry, "instead", citation_json(report, cause->instead));
  json_object_set_new(entry, "send", citation_json(report, cause->send));
  json_object_set_new(entry, "receive", citation_json(report, cause->receive));
  if (cause->kind == CAUSE_TAG)
    json_object_update_new(entry, json_pack("{sisi}", "wanted_tag", cause->wanted_tag, "sent_tag", cause->sent_tag));
  json_object_set_new(entry, "passing", cause->passes ? passing_json(report, cause) : json_null());
  return entry;
}

static json_t *type_json(enum finding_kind kind, bool is_error) {
  const struct finding_type *type = finding_type(kind);
  return json_pack("{ssssssssss}", "class", type->class, "key", type->key, "name", type->name, "severity",
                   is_error ? "error" : "warning", "hint", type->hint);
}

static json_t *message_json(const struct findings *findings, const struct finding *finding) {
  place_list frames = {0};
  if (finding->locations.count)
    frames = frames_of(findings->store, findings->places, finding->locations.items[0].stack);
  struct inside inside = libraries_inside(&frames);
  char *where = inside.called && finding->message ? libraries_sentence(inside) : NULL;
  free(frames.items);
  if (!where) return string_json(finding->message);
  bool has_stop = *finding->message && finding->message[strlen(finding->message) - 1] == '.';
  char *message = alloc_format("%s%s %s", finding->message, has_stop ? "" : ".", where);
  json_t *text = string_json(message);
  free(message);
  free(where);
  return text;
}

static json_t *finding_json(struct report *report, const struct finding *finding) {
  const struct store *store = report->findings->store;
  json_t *entry = type_json(finding->kind, finding->is_error);
  json_object_set_new(entry, "message", message_json(report->findings, finding));
  json_object_set_new(entry, "locations", locations_json(report, &finding->locations));
  json_object_set_new(entry, "details", finding->details ? json_incref(finding->details) : json_object());
  json_object_set(entry, "schedule", finding->schedule ? finding->schedule : json_null());
  json_object_set(entry, "platform", finding->platform ? finding->platform : json_null());
  json_object_set_new(entry, "trace", trace_json(report, &finding->trace));
  json_object_set_new(entry, "output", printed_json(store, &finding->trace));
  json_object_set_new(entry, "waits", waits_json(store, finding));
  json_object_set_new(entry, "sides", sides_json(finding));
  json_object_set_new(entry, "differing", finding->differing ? json_incref(finding->differing) : json_array());
  json_object_set_new(entry, "cycle", unless_zero(finding->cycle));
  json_object_set_new(entry, "cause", cause_json(report, &finding->cause));
  return entry;
}

enum precedence { ERRORS, SYMPTOMS, WARNINGS };

static enum precedence precedence_of(const struct finding *finding) {
  return !finding->is_error ? WARNINGS : finding_is_symptom(finding) ? SYMPTOMS : ERRORS;
}

static json_t *findings_json(struct report *report) {
  json_t *all = json_array();
  for (enum precedence turn = ERRORS; turn <= WARNINGS; turn++) {
    array_each(finding, &report->findings->all) {
      if ((*finding)->ignored || precedence_of(*finding) != turn || finding_is_summed_up(*finding)) continue;
      if (json_array_size(all) < allowance_findings(report->findings))
        json_array_append_new(all, finding_json(report, *finding));
      else
        report->unlisted++;
    }
  }
  return all;
}

// Nothing is "ok" for want of something else to say: a search that didn't end must have an error or a reason.
static const char *verdict_of(const struct findings *findings, bool ended, const char *reason) {
  if (findings_have_error(findings)) return "error";
  if (reason) return "incomplete";
  assert(ended);
  return "ok";
}

void report_init(struct report *report, const struct findings *findings, bool ended, const char *stopped,
                 const locations *where) {
  *report = (struct report){findings, .stacks = json_array()};
  tuples_init(&report->stack_fields, 1);
  const char *reason = findings->undecided ? findings->undecided : stopped;
  const char *verdict = verdict_of(findings, ended, reason);
  report->document = json_pack("{sissso}", "format", FORMAT, "verdict", verdict, "reason", string_json(reason));
  json_object_set_new(report->document, "cut_short", json_boolean(stopped));
  json_object_set_new(report->document, "reason_locations",
                      locations_json(report, findings->undecided ? &findings->undecided_at : where));
  json_object_set_new(report->document, "findings", findings_json(report));
}

json_t *report_bound(struct report *report, const struct bounds *bounds, enum bound_kind kind) {
  json_t *places = json_array(), *subjects = json_array();
  json_int_t count = 0;
  words named = {0};
  array_each(bound, &bounds->all) {
    if (bound->kind != kind || ++count > MOST_LISTED) continue;
    if (bound->where.stack) json_array_append_new(places, report_location(report, bound->where));
    if (bound->subject) array_push(&named, bound->subject);
  }
  words_sort(&named);
  array_each(subject, &named) {
    struct bytes name = store_field(report->findings->store, *subject);
    json_array_append_new(subjects, text_json(name.bytes, name.size));
  }
  free(named.items);
  const struct bound_type *type = bound_type(kind);
  return json_pack("{sssIsIsssssoso}", "kind", type->kind, "value", count, "count", count, "text", type->text, "remedy",
                   type->remedy, "subjects", subjects, "locations", places);
}

static json_t *library_bound(const char *library, json_t *counts) {
  json_t *subjects = json_array(), *count;
  json_int_t total = 0;
  const char *name;
  json_object_foreach(counts, name, count) {
    total += json_integer_value(count);
    json_array_append_new(subjects, json_sprintf("%s (%" JSON_INTEGER_FORMAT ")", name, json_integer_value(count)));
  }
  const struct bound_type *type = bound_type(BOUND_LIBRARY_WARNINGS);
  char *text = alloc_format("%s %s", type->text, library);
  json_t *bound = json_pack("{sssIsIsosssos[]}", "kind", type->kind, "value", total, "count", total, "text",
                            string_json(text), "remedy", type->remedy, "subjects", subjects, "locations");
  free(text);
  return bound;
}

json_t *report_library_bounds(const struct report *report) {
  json_t *libraries = json_object(), *counts, *bounds = json_array();
  array_each(finding, &report->findings->all) {
    if (!finding_is_summed_up(*finding)) continue;
    const char *library = (*finding)->library, *name = finding_type((*finding)->kind)->name;
    if (!json_object_get(libraries, library)) json_object_set_new_nocheck(libraries, library, json_object());
    counts = json_object_get(libraries, library);
    json_object_set_new(counts, name, json_integer(json_integer_value(json_object_get(counts, name)) + 1));
  }
  const char *library;
  json_object_foreach(libraries, library, counts) json_array_append_new(bounds, library_bound(library, counts));
  json_decref(libraries);
  return bounds;
}

json_t *report_finish(struct report *report) {
  json_object_set_new(report->document, "stacks", report->stacks);
  tuples_free(&report->stack_fields);
  return report->document;
}

json_t *report_of_replay(const struct findings *findings, const char *reason) {
  json_t *all = json_array();
  struct report report = {findings,
                          json_pack("{sbsoso}", "followed", !reason, "reason", string_json(reason), "findings", all),
                          .stacks = json_array()};
  tuples_init(&report.stack_fields, 1);
  array_each(finding, &findings->all) {
    json_array_append_new(all, json_pack("{ssso}", "key", finding_type((*finding)->kind)->key, "locations",
                                         locations_json(&report, &(*finding)->locations)));
  }
  return report_finish(&report);
}

json_t *report_finding_types(void) {
  json_t *types = json_array();
  for (int kind = 0; kind < FINDING_KINDS; kind++)
    json_array_append_new(types, type_json(kind, finding_type(kind)->is_error));
  return types;
}
