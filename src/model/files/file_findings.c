#include "model/files/file_findings.h"

#include <inttypes.h>

#include "files/files.h"
#include "findings/details.h"
#include "findings/wording.h"
#include "model/state/lessons.h"

struct deed {
  const char *verb, *noun;
};

static struct deed deed_of(const struct use *use) {
  bool changes = use->mode != USE_READ;
  if (use->space == SPACE_FOLDER && use->mode == USE_CREATE) return (struct deed){"creates it", "creation"};
  if (use->space == SPACE_FOLDER && changes) return (struct deed){"removes or renames it", "removal or renaming"};
  if (use->space == SPACE_FOLDER)
    return use->end == TO_THE_END ? (struct deed){"lists its folder", "listing"} : (struct deed){"needs it", "use"};
  if (use->role == ROLE_SIZE)
    return changes ? (struct deed){"sets the size", "truncation"} : (struct deed){"asks for the size", "question"};
  return changes ? (struct deed){"writes", "write"} : (struct deed){"reads", "read"};
}

static struct location locate(const struct cursor *cursor, struct traced_use traced) {
  const struct use *use = use_of(cursor, traced.use);
  return (struct location){use->origin, use->stack, traced.event, .label = label(deed_of(use).verb)};
}

static const char *path_of(const struct cursor *cursor, const struct conflict *conflict) {
  const struct use *use = use_of(cursor, conflict->later.use);
  return use->space == SPACE_FOLDER ? files_name_path(cursor->model->files, (uint32_t)conflict->overlap.common.address)
                                    : files_node_path(cursor->model->files, use->object);
}

static void print_use(const struct cursor *cursor, const struct use *use, FILE *out) {
  fprintf(out, "%d's %s", use->origin, wording_function(cursor->store, use->site, deed_of(use).noun));
  wording_at(cursor->findings, use->stack, out);
}

static void print_subject(const struct cursor *cursor, const struct conflict *conflict, FILE *out) {
  struct range common = conflict->overlap.common;
  if (use_of(cursor, conflict->later.use)->space == SPACE_FOLDER)
    fputs("the name", out);
  else if (range_end(common) == TO_THE_END)
    fprintf(out, "the bytes from %" PRIu64 " on of", common.address);
  else
    fprintf(out, "bytes %" PRIu64 " to %" PRIu64 " of", common.address, range_end(common) - 1);
  fprintf(out, " '%s'", path_of(cursor, conflict));
}

static void print_lack(const struct use *later, const struct use *earlier, enum file_lack lack, FILE *out) {
  switch (lack) {
  case LACKS_ORDER:
    fputs(", and nothing orders them", out);
    if (later->window && earlier->window) fputs(": all of sync, barrier, sync is missing between them", out);
    return;
  case LACKS_COMPLETION: fputs(", and nothing orders them: one begins before the other is complete", out); return;
  case LACKS_FIRST_SYNC:
    fprintf(out,
            ". They are ordered, but of sync, barrier, sync the first is missing: rank %d doesn't sync or close the "
            "file before what orders them",
            earlier->origin);
    return;
  case LACKS_SECOND_SYNC:
    fprintf(out,
            ". They are ordered, but of sync, barrier, sync the last is missing: rank %d doesn't sync or open the "
            "file after what orders them",
            later->origin);
    return;
  }
  UNREACHABLE();
}

static void describe_uncertain(const struct cursor *cursor, const struct conflict *conflict, struct finding *finding,
                               FILE *out) {
  const struct use *written = use_of(cursor, conflict->earlier.use);
  fputs(" gets ", out);
  print_subject(cursor, conflict, out);
  fprintf(out, ", which ranks %u and %d have written with nothing to order the two", written->rival, written->origin);
  array_push(&finding->locations, {(int)written->rival, written->rival_stack, 0, .label = label("writes")});
}

void file_findings_race(struct cursor *cursor, enum finding_kind kind, const struct conflict *conflict,
                        enum file_lack lack) {
  struct finding *finding =
      state_raise_between(cursor, kind, locate(cursor, conflict->later), locate(cursor, conflict->earlier));
  if (!finding) return;
  const struct use *later = use_of(cursor, conflict->later.use), *earlier = use_of(cursor, conflict->earlier.use);
  struct text text;
  fputs("Rank ", text_open(&text));
  print_use(cursor, later, text.out);
  if (earlier->mode == USE_UNCERTAIN) {
    describe_uncertain(cursor, conflict, finding, text.out);
  } else {
    fputs(" and rank ", text.out);
    print_use(cursor, earlier, text.out);
    fputs(" both concern ", text.out);
    print_subject(cursor, conflict, text.out);
    print_lack(later, earlier, lack, text.out);
  }
  fputc('.', text.out);
  finding->message = text_close(&text);
  if (later->space == SPACE_FOLDER) return;
  finding_detail(finding, "offset", (int64_t)conflict->overlap.common.address);
  if (range_end(conflict->overlap.common) != TO_THE_END)
    finding_detail(finding, "size", (int64_t)conflict->overlap.common.size);
}

void file_findings_one_order(struct cursor *cursor, const struct conflict *conflict) {
  lessons_learn(cursor, LESSON_UNORDERED_FILE);
  findings_bound(cursor->findings, BOUND_FILE_ORDER, locate(cursor, conflict->later),
                 basename(path_of(cursor, conflict)));
}
