#include "findings/wording.h"

#include "findings/frames.h"

void wording_at(const struct findings *findings, uint32_t stack, FILE *out) {
  place_list frames = frames_of(findings->store, findings->places, stack);
  const struct place *own = frames_own(&frames);
  if (own && own->file) fprintf(out, " at %s:%d", basename(own->file), own->line);
  free(frames.items);
}

void wording_ranks(const words *ranks, FILE *out) {
  array_each(rank, ranks) fprintf(out, "%c%u", rank == ranks->items ? '\2' : ' ', *rank);
  fputc('\3', out);
}

const char *wording_function(const struct store *store, uint32_t site, const char *otherwise) {
  const struct call *call = site_call(store, site);
  return call ? function_name(call->function) : otherwise;
}

json_t *wording_arguments(const struct store *store, uint32_t site) {
  const struct call *call = site_call(store, site);
  json_t *arguments = json_object();
  for (size_t i = 0; call && i < function_value_count(call->function); i++) {
    struct text value;
    function_print_value(call, i, text_open(&value));
    if (*text_close(&value))
      json_object_set_new(arguments, function_value_name(call->function, i), json_string(value.bytes));
    free(value.bytes);
  }
  return arguments;
}

void wording_call(const char *function, const json_t *arguments, const char *const *names, FILE *out) {
  fputs(function, out);
  bool any = false;
  for (; *names; names++) {
    const char *value = json_string_value(json_object_get(arguments, *names));
    if (!value) continue;
    fprintf(out, "%s%s=%s", any ? ", " : "(", *names, value);
    any = true;
  }
  if (any) fputc(')', out);
}

void wording_site(const struct store *store, uint32_t site, FILE *out) {
  static const char *const NAMES[] = {"dest", "sendtag", "source",      "recvtag", "tag",
                                      "root", "rank",    "target_rank", "comm",    NULL};
  json_t *arguments = wording_arguments(store, site);
  const char *comm = json_string_value(json_object_get(arguments, "comm"));
  if (comm && !strcmp(comm, "MPI_COMM_WORLD")) json_object_del(arguments, "comm");
  wording_call(wording_function(store, site, "a system call"), arguments, NAMES, out);
  json_decref(arguments);
}
