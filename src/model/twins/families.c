#include "model/twins/families.h"

void families_init(struct tables *tables) {
  *tables = (struct tables){0};
  tuples_init(&tables->locals, 2);
  tuples_init(&tables->steps, 3);
  tuples_init(&tables->pairs, 2);
  tuples_init(&tables->looks, 4);
  variants_init(&tables->variants);
}

void families_free(struct tables *tables) {
  tuples_free(&tables->locals);
  tuples_free(&tables->steps);
  tuples_free(&tables->pairs);
  tuples_free(&tables->looks);
  variants_free(&tables->variants);
  free(tables->families.items);
  free(tables->edges.items);
  free(tables->twins.items);
  free(tables->by_look.items);
}

uint8_t *families_likeness(struct twins *twins, uint32_t place) {
  array_extend(&twins->likeness, (size_t)place + 1);
  return &twins->likeness.items[place];
}

uint32_t families_add(struct tables *tables, int rank, uint32_t local, uint32_t depth, struct history history) {
  uint32_t id = tuples_add(&tables->locals, (uint32_t[]){(uint32_t)rank, local});
  if (id == tables->families.count) array_push(&tables->families, {local, END, END, END, 0, false, depth, history, 0});
  return id;
}

uint32_t families_connect(struct tables *tables, struct edge edge) {
  uint32_t id = (uint32_t)tables->edges.count;
  edge.next = tables->families.items[edge.from].first_edge;
  tables->families.items[edge.from].first_edge = id;
  array_push(&tables->edges, edge);
  return id;
}

uint32_t families_pair(struct tables *tables, uint32_t family, uint32_t local) {
  uint32_t id = tuples_add(&tables->pairs, (uint32_t[]){family, local});
  array_extend(&tables->twins, (size_t)id + 1);
  return id;
}
