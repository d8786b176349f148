// Components against the transitive closure.
#include "random.h"
#include "search/components.h"

enum { STATES = 14, GRAPHS = 500 };

static void close_transitively(bool reaches[STATES][STATES]) {
  for (int via = 0; via < STATES; via++)
    for (int from = 0; from < STATES; from++)
      for (int to = 0; to < STATES; to++) reaches[from][to] |= reaches[from][via] && reaches[via][to];
}

static void check_graph(uint64_t seed, bool refusing) {
  struct graph graph;
  graph_init(&graph, 1);
  for (uint32_t word = 1; word < STATES; word++) tuples_add(&graph.states, &word);
  array_extend(&graph.nodes, STATES);
  bool reaches[STATES][STATES] = {0}, has_cycle = false;
  for (uint32_t from = 0; from < STATES; from++) {
    graph_open(&graph, from);
    for (uint32_t edges = below(&seed, 3); edges--;) {
      uint32_t to = below(&seed, STATES), refusable = !below(&seed, 3);
      graph_connect(&graph, from, to, refusable, 0);
      reaches[from][to] |= !(refusable && refusing);
    }
  }
  close_transitively(reaches);
  struct components components = {0};
  components_find(&components, &graph, refusing);
  const uint32_t *of = components.of.items;
  for (int from = 0; from < STATES; from++) {
    has_cycle |= reaches[from][from];
    for (int to = 0; to < STATES; to++) {
      assert_int_equal(of[from] == of[to], from == to || (reaches[from][to] && reaches[to][from]));
      assert_true(!reaches[from][to] || of[to] <= of[from]);
    }
  }
  assert_int_equal(components.has_cycle, has_cycle);
  assert_int_equal(components.states.count, STATES);
  components_free(&components);
  graph_free(&graph);
}

static void components_are_the_mutually_reachable_states_with_successors_first(void **state) {
  (void)state;
  for (uint64_t seed = 0; seed < GRAPHS; seed++) check_graph(seed, seed % 2);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(components_are_the_mutually_reachable_states_with_successors_first)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
