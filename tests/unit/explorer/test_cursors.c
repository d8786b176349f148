// The model on ranks that this file plays itself: each but the first sends to that one, which receives from any.
#include "random.h"

#include <signal.h>

#include "model/decisions.h"
#include "model/state/state.h"

enum { SIZE = 5, WIDTH = SIZE + 1, CURSORS = 3, LONGEST = 64 };

struct ranks {
  struct store store;
  struct intern replies, effects;
  struct tuples locals; // the one before, the reply, the number of steps, the call
};

enum { LOCAL_STEPS = 2, LOCAL_CALL = 3, LOCAL_WORDS };

static uint32_t record(struct ranks *ranks, enum record_kind kind, struct bytes head, struct bytes second) {
  struct intern *fields = &ranks->store.fields;
  uint32_t all[] = {kind, 0, intern_add(fields, head.bytes, head.size), intern_add(fields, second.bytes, second.size)};
  return intern_add_words(&ranks->store.records, all, sizeof all / sizeof *all);
}

#define BYTES(...) ((struct bytes){&(__VA_ARGS__), sizeof(__VA_ARGS__)})
#define NOTHING ((struct bytes){0})

static struct step step_with(struct ranks *ranks, struct step_request from, uint32_t steps, uint32_t post,
                             uint32_t call) {
  uint32_t next = tuples_add(&ranks->locals, (uint32_t[]){from.local, from.reply, steps, call});
  return (struct step){next, intern_add_words(&ranks->effects, (uint32_t[]){post, call} + !post, 1 + !!post)};
}

struct step ranks_step(struct ranks *ranks, struct step_request from) {
  uint32_t steps = tuples_get(&ranks->locals, from.local)[LOCAL_STEPS] + 1;
  if (steps == (from.rank ? 2 : SIZE))
    return step_with(ranks, from, steps, 0, record(ranks, RECORD_EXIT, BYTES((int32_t){0}), NOTHING));
  uint32_t post = from.rank ? record(ranks, RECORD_SEND, BYTES((struct send_head){0}), NOTHING)
                            : record(ranks, RECORD_RECEIVE, BYTES((struct receive_head){.source = ANY_RANK}), NOTHING);
  return step_with(ranks, from, steps, post,
                   record(ranks, RECORD_WAIT, BYTES((struct wait_head){0}), BYTES((uint32_t){0})));
}

struct step ranks_step_again(struct ranks *ranks, struct step_request from) {
  return ranks_step(ranks, from);
}

struct step ranks_attempt_step(struct ranks *ranks, struct step_request from) {
  return ranks_step(ranks, from);
}

struct word_list ranks_reply_words(const struct ranks *ranks, uint32_t reply) {
  return intern_words(&ranks->replies, reply);
}

struct step ranks_boot(const struct ranks *ranks) {
  (void)ranks;
  return (struct step){BOOT_LOCAL, 1};
}

uint32_t ranks_reply(struct ranks *ranks, const struct reply *reply) {
  return intern_add_words(&ranks->replies, reply->words.items, reply->words.count);
}

uint32_t ranks_call(const struct ranks *ranks, uint32_t local) {
  return tuples_get(&ranks->locals, local)[LOCAL_CALL];
}

const uint32_t *ranks_local_hash(const struct ranks *ranks, uint32_t local) {
  static uint32_t hash[4];
  (void)ranks;
  hash[0] = local;
  return hash;
}

struct word_list ranks_effects(const struct ranks *ranks, struct step step) {
  return intern_words(&ranks->effects, step.effects);
}

void ranks_announce(struct ranks *ranks, const struct step_request *requests, size_t count) {
  (void)ranks, (void)requests, (void)count;
}

void ranks_count_cached(struct ranks *ranks) {
  (void)ranks;
}

void ranks_keep(struct ranks *ranks, uint32_t local) {
  (void)ranks, (void)local;
}

struct world {
  struct ranks ranks;
  struct findings findings;
  struct watch watch;
  struct model *model;
  struct cursor *cursors[CURSORS];
  struct choices choices;
};

static int make_world(void **state) {
  struct world *world = *state = alloc_zeroed(1, sizeof *world);
  struct ranks *ranks = &world->ranks;
  store_init(&ranks->store);
  intern_init(&ranks->replies);
  intern_init(&ranks->effects);
  tuples_init(&ranks->locals, LOCAL_WORDS);
  step_with(ranks, (struct step_request){0}, 0, 0, record(ranks, RECORD_START, NOTHING, NOTHING));
  findings_init(&world->findings, (struct finding_policy){0}, &ranks->store, NULL);
  struct model_options options = {rules_of_edition(LATEST_EDITION), .size = SIZE, .synchronous_from = UINT64_MAX,
                                  .leeway = REFUSABLE, .self_check = true};
  world->model = model_new(options, &ranks->store, ranks, NULL);
  for (int i = 0; i < CURSORS; i++)
    world->cursors[i] = cursor_new(world->model, CURSOR_SEARCHES, &world->findings, &world->watch);
  return 0;
}

static int end_world(void **state) {
  struct world *world = *state;
  for (int i = 0; i < CURSORS; i++) cursor_free(world->cursors[i]);
  model_free(world->model);
  findings_free(&world->findings);
  tuples_free(&world->ranks.locals);
  intern_free(&world->ranks.effects);
  intern_free(&world->ranks.replies);
  store_free(&world->ranks.store);
  free(world->choices.transitions.items);
  free(world);
  return 0;
}

struct walk {
  struct decision decisions[LONGEST];
  uint32_t states[LONGEST][WIDTH]; // after each
  size_t count;
};

// False at the end.
static bool walk_on(struct world *world, struct cursor *cursor, struct walk *walk, uint64_t *seed) {
  cursor_choices(cursor, &world->choices);
  if (!world->choices.transitions.count) return false;
  const struct transition *chosen = &world->choices.transitions.items[below(seed, world->choices.transitions.count)];
  walk->decisions[walk->count] = decisions_describe(cursor, chosen);
  cursor_take(cursor, chosen);
  cursor_save(cursor, walk->states[walk->count++]);
  return true;
}

// By its decisions, as they come back from a report.
static void follow_alone(struct world *world, struct cursor *cursor, const struct walk *walk) {
  cursor_start(cursor);
  for (size_t i = 0; i < walk->count; i++) {
    struct decision decision;
    json_t *stored = decisions_write(world->model, walk->decisions[i]);
    assert_true(decisions_read(world->model, stored, &decision));
    json_decref(stored);
    cursor_choices(cursor, &world->choices);
    const struct transition *found = decisions_find(cursor, &world->choices, decision);
    assert_non_null(found);
    cursor_take(cursor, found);
    uint32_t state[WIDTH];
    cursor_save(cursor, state);
    assert_memory_equal(state, walk->states[i], sizeof state);
  }
}

static void cursors_that_take_turns_go_as_each_would_alone(void **state) {
  struct world *world = *state;
  for (uint64_t first_seed = 0; first_seed < 200; first_seed++) {
    uint64_t seed = first_seed;
    struct walk walks[2] = {0};
    cursor_start(world->cursors[0]);
    cursor_start(world->cursors[1]);
    for (unsigned going = 3; going;) {
      size_t turn = below(&seed, 2);
      if (!walk_on(world, world->cursors[turn], &walks[turn], &seed)) going &= ~(1U << turn);
    }
    for (int i = 0; i < 2; i++) {
      follow_alone(world, world->cursors[2], &walks[i]);
      cursor_load(world->cursors[2], walks[1 - i].states[walks[1 - i].count - 1], true);
      cursor_choices(world->cursors[2], &world->choices);
      assert_int_equal(cursor_judge(world->cursors[2], &world->choices), ENDING_COMPLETE);
    }
  }
}

static sigjmp_buf after_abort;

static void leave_abort(int number) {
  siglongjmp(after_abort, number); // NOLINT(bugprone-signal-handler)
}

static void a_change_that_is_not_marked_fails_the_self_check(void **state) {
  struct cursor *cursor = ((struct world *)*state)->cursors[0];
  uint32_t saved[WIDTH];
  cursor_start(cursor);
  cursor_save(cursor, saved);
  deque_push(&cursor->rank[1].failed_polls, {cursor->rank[1].call, 1});
  signal(SIGABRT, leave_abort);
  if (!sigsetjmp(after_abort, true)) {
    cursor_save(cursor, saved);
    fail_msg("the state was saved under its old part");
  }
  signal(SIGABRT, SIG_DFL);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(cursors_that_take_turns_go_as_each_would_alone),
                                     cmocka_unit_test(a_change_that_is_not_marked_fails_the_self_check)};
  return cmocka_run_group_tests(tests, make_world, end_world);
}
