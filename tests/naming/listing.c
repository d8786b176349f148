// Makes the explorer write the names of its first search's states to the file NAMES_FILE, in the order in which it has
// found them. If that file holds a seed, the explorer first goes along random schedules, so that its tables get another
// order. A variable for the seed would change the ranks' environment, and with it their local states.
#include <inttypes.h>

#include "model/naming.h"
#include "search/search.h"
#include "tactics/shares.h"

enum { WALKS = 8, LONGEST_WALK = 200 };

// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the linker chooses these names
void __real_expansion_start(struct expansion *expansion);
void __real_search_run_until(struct search *search, uint64_t states);
struct strategy *__real_shares_strategy(struct shares shares, struct search_options options);

static bool has_listed;

static unsigned read_seed(void) {
  char line[sizeof "4294967295"] = "";
  FILE *in = fopen(getenv("NAMES_FILE"), "r");
  assert(in);
  bool has_line = fgets(line, sizeof line, in);
  fclose(in);
  return has_line ? (unsigned)strtoul(line, NULL, 10) : 0;
}

static void walk(struct expansion *expansion, unsigned *seed) {
  struct trial trial;
  struct choices choices = {0};
  trial_init(&trial, expansion->model, expansion->findings, expansion->watch);
  cursor_start(trial.cursor);
  for (int i = 0; i < LONGEST_WALK && !trial_has_strayed(&trial); i++) {
    cursor_choices(trial.cursor, &choices);
    if (!choices.transitions.count) break;
    cursor_take(trial.cursor, &choices.transitions.items[(size_t)rand_r(seed) % choices.transitions.count]);
  }
  free(choices.transitions.items);
  trial_free(&trial);
}

// Which twin stands for the others depends on which came first.
void __wrap_expansion_start(struct expansion *expansion) {
  unsigned seed = has_listed || model_twinning(expansion->model).has_begun ? 0 : read_seed();
  for (int walks = seed ? WALKS : 0; walks; walks--) walk(expansion, &seed);
  __real_expansion_start(expansion);
}

// The hunt's share depends on how many steps are new, and so would the place at which an error ends the search.
struct strategy *__wrap_shares_strategy(struct shares shares, struct search_options options) {
  shares.plans->is_exhausted |= options.order != ORDER_HUNT;
  return __real_shares_strategy(shares, options);
}

// So that checkpoints lie at the same places.
uint64_t __wrap_cursor_fingerprint(const struct cursor *cursor, bool by_content) {
  (void)cursor;
  (void)by_content;
  return 0;
}

void __wrap_search_run_until(struct search *search, uint64_t states) {
  __real_search_run_until(search, states);
  if (has_listed || search->has_paused) return;
  has_listed = true;
  const struct graph *graph = &search->expansion.graph;
  struct naming *naming = naming_new(search->expansion.model);
  FILE *out = fopen(getenv("NAMES_FILE"), "w");
  assert(out);
  for (uint32_t state = ROOT + 1; state < graph->states.count; state++) {
    struct name name = naming_state(naming, graph_state(graph, state));
    fprintf(out, "%016" PRIx64 "%016" PRIx64 "\n", name.high, name.low);
  }
  fclose(out);
  naming_free(naming);
}
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
