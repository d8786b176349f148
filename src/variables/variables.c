// Hands a buffer to the judge for its kind of memory, and remembers the verdict on each key.
#include "variables/variables.h"

#include "protocol/basic_types.h"
#include "protocol/rules.h"
#include "support/invariant.h"
#include "support/tuples.h"
#include "variables/aliases.h"
#include "variables/associations.h"
#include "variables/automatics.h"
#include "variables/blocks.h"
#include "variables/calls.h"
#include "variables/copies.h"
#include "variables/displaced.h"
#include "variables/lifetimes.h"
#include "variables/statics.h"

struct variables {
  struct places *places;
  struct shapes shapes;
  struct locals locals;
  struct statements statements;
  bool first_edition;

  struct tuples keys;             // that are settled
  words verdict_by_key;           // an index into `verdicts`
  ARRAY(struct verdict) verdicts; // the first is for all keys that are fine
  struct verdict passing;
};

struct variables *variables_open(struct places *places, uint64_t edition) {
  struct variables *variables = alloc_zeroed(1, sizeof *variables);
  variables->places = places;
  variables->locals = (struct locals){.modules = places_modules(places), .shapes = &variables->shapes};
  variables->first_edition = edition == FIRST_EDITION;
  tuples_init(&variables->keys, 2);
  array_push(&variables->verdicts, verdict_fine());
  return variables;
}

void variables_close(struct variables *variables) {
  locals_free(&variables->locals);
  statements_free(&variables->statements);
  shapes_free(&variables->shapes);
  tuples_free(&variables->keys);
  array_each(verdict, &variables->verdicts) free(verdict->text);
  free(variables->verdicts.items);
  free(variables->verdict_by_key.items);
  free(variables->passing.text);
  free(variables);
}

static struct verdict judge_variable(const struct use *use) {
  bool on_stack = use->scene.depth && use->head.anchor >= use->scene.frames->sp;
  return associations_review(use, on_stack ? automatics_judge(use) : statics_judge(use));
}

// With displacements in bytes, each run may lie in a variable of its own. It may also run on into the next one.
static struct verdict judge_variables(const struct use *use) {
  struct verdict verdict = judge_variable(use);
  bool may_scatter = use->head.anchored_end != use->head.first;
  for (size_t i = 0; may_scatter && i < use->run_count && verdict.outcome != OUTCOME_FINDING; i++) {
    if (basic_type((uint32_t)use->runs[i].type)->width == 1) continue;
    struct use part = *use;
    uint64_t first = use->head.first + use->runs[i].offset, end = first + use->runs[i].size;
    part.head = (struct buffer_head){
        first, end, first, end, (uint32_t)use->runs[i].type, .dense = true, .event = use->head.event};
    part.run_count = 0;
    struct verdict own = judge_variable(&part);
    bool is_passing = verdict.is_passing || own.is_passing, replaces = own.outcome == OUTCOME_FINDING;
    free(replaces ? verdict.text : own.text);
    if (replaces) verdict = own;
    verdict.is_passing = is_passing;
  }
  return verdict;
}

// The buffer itself may suit the variable that it has strayed into.
static struct verdict judge_displaced(struct use *use) {
  enum reach reach = use->first_edition || !use->head.argument ? REACH_FINE : displaced_reach(use);
  if (reach == REACH_BELOW) {
    use->head.anchor = use->head.argument;
    return judge_variable(use);
  }
  struct verdict verdict = judge_variables(use);
  if (reach == REACH_UNKNOWN && verdict.outcome == OUTCOME_FINE) {
    verdict.outcome = OUTCOME_UNKNOWN;
    verdict.bound = BOUND_VARIABLE;
  }
  return verdict;
}

static struct verdict judge_storage(struct use use, const struct bytes fields[BUFFER_FIELDS]) {
  const struct buffer_key *key = fields[BUFFER_KEY].bytes;
  struct bytes links = fields[BUFFER_LINKS];
  return key->block ? blocks_judge(&use, key, links.bytes, links.size / sizeof(struct link)) : judge_displaced(&use);
}

static struct verdict judge_buffer(struct use *use, const struct bytes fields[BUFFER_FIELDS]) {
  const struct buffer_key *key = fields[BUFFER_KEY].bytes;
  if (use->first_edition || key->block) use->head.anchor = use->head.first;
  use->runs = fields[BUFFER_RUNS].bytes;
  use->run_count = fields[BUFFER_RUNS].size / sizeof *use->runs;
  struct verdict verdict = judge_storage(*use, fields);
  if (verdict.outcome == OUTCOME_UNKNOWN && verdict.bound != BOUND_ASSOCIATION) return aliases_review(use, verdict);
  if (verdict.outcome == OUTCOME_FINDING && verdict.finding == FINDING_VARIABLE_TYPE && aliases_excuse(use)) {
    free(verdict.text);
    use->ignores_types = true;
    verdict = judge_storage(*use, fields);
    if (verdict.outcome == OUTCOME_FINE) return verdict_unknown(BOUND_ASSOCIATION);
  }
  if (verdict.outcome == OUTCOME_FINDING) aliases_mention(use, &verdict);
  return verdict;
}

static struct stack stack_of(struct bytes field) {
  return (struct stack){field.bytes, field.size / sizeof(uint64_t)};
}

static struct verdict judge(struct use *use, const struct bytes fields[BUFFER_FIELDS]) {
  struct bytes runs = fields[BUFFER_RUNS];
  assert(use->head.first < use->head.end && use->scene.depth);
  switch ((enum buffer_event)use->head.event) {
  case BUFFER_LOADED:
  case BUFFER_STORED: return judge_buffer(use, fields);
  case BUFFER_RELEASED:
  case BUFFER_EXPOSED: return lifetimes_judge(use, runs.bytes, runs.size / sizeof(uint64_t));
  case BUFFER_KEPT: return copies_judge(use, stack_of(fields[BUFFER_LINKS]));
  case BUFFER_ARGUMENTS: return calls_judge(use, runs.bytes, runs.size / sizeof(struct passed));
  }
  UNREACHABLE();
}

static const struct verdict *remember(struct variables *variables, const uint32_t *key, struct verdict verdict) {
  if (verdict.is_passing) {
    free(variables->passing.text);
    variables->passing = verdict;
    return &variables->passing;
  }
  uint32_t id = tuples_add(&variables->keys, key), index = 0;
  assert(id == variables->verdict_by_key.count);
  if (verdict.outcome != OUTCOME_FINE) {
    index = (uint32_t)variables->verdicts.count;
    array_push(&variables->verdicts, verdict);
  }
  array_push(&variables->verdict_by_key, index);
  return &variables->verdicts.items[index];
}

size_t variables_judged(const struct variables *variables) {
  return variables->keys.count;
}

const struct verdict *variables_judge(struct variables *variables, const struct bytes fields[BUFFER_FIELDS],
                                      const struct call *call, pid_t worker) {
  assert(fields[BUFFER_HEAD].size == sizeof(struct buffer_head) &&
         fields[BUFFER_KEY].size == sizeof(struct buffer_key));
  uint64_t number = ((const struct buffer_key *)fields[BUFFER_KEY].bytes)->key;
  uint32_t key[] = {(uint32_t)number, (uint32_t)(number >> 32)}, id = tuples_find(&variables->keys, key);
  if (id != NO_TUPLE) return &variables->verdicts.items[variables->verdict_by_key.items[id]];
  char *parameter = alloc_format("%.*s", (int)fields[BUFFER_NAME].size, (const char *)fields[BUFFER_NAME].bytes);
  struct bytes frames = fields[BUFFER_FRAMES], memory = fields[BUFFER_MEMORY];
  struct use use = {
      .head = *(const struct buffer_head *)fields[BUFFER_HEAD].bytes,
      .function = call ? function_name(call->function) : "MPI",
      .row = call ? &function_rows[call->function] : NULL,
      .statements = &variables->statements,
      .parameter = parameter,
      .scene = {&variables->locals, frames.bytes, frames.size / sizeof(struct frame), memory.bytes, memory.size},
      .places = variables->places,
      .first_edition = variables->first_edition};
  variables->locals.worker = worker;
  struct verdict verdict = judge(&use, fields);
  free(parameter);
  return remember(variables, key, verdict);
}

char *variables_explain_access(struct variables *variables, struct bytes access, struct bytes begun, pid_t worker) {
  struct use use = {
      .scene = {.locals = &variables->locals}, .places = variables->places, .statements = &variables->statements};
  variables->locals.worker = worker;
  return copies_explain(&use, stack_of(access), stack_of(begun));
}

void variables_compare(struct variables *variables, const struct bytes *one, const struct bytes *other, pid_t worker,
                       differing_visitor *visit, void *context) {
  variables->locals.worker = worker;
  differing_find(&variables->locals, variables->places, one, other, visit, context);
}
