#include "search/strategies/dives.h"

enum { LONGEST_STAY = 256 };

void dives_free(struct dives *dives) {
  for (unsigned i = 0; i < DIVES; i++) agenda_free(&dives->agendas[i]);
}

void dives_add(struct dives *dives, struct pending pending) {
  agenda_add(&dives->agendas[dives->current], pending);
  dives->pending++;
}

static struct agenda *shallowest_agenda(struct dives *dives) {
  struct agenda *best = dives->agendas;
  for (struct agenda *other = best + 1; other < dives->agendas + DIVES; other++)
    if (agenda_least_depth(other) < agenda_least_depth(best)) best = other;
  return best;
}

bool dives_take(struct dives *dives, struct pending *next) {
  if (agenda_take(&dives->agendas[dives->current], next)) {
    dives->pending--;
    return true;
  }
  if (!dives->pending) return false;
  *next = agenda_give_away(shallowest_agenda(dives));
  dives->pending--;
  return true;
}

void dives_turn(struct dives *dives, bool yields) {
  if (!dives->spread || (!yields && ++dives->stay < LONGEST_STAY)) return;
  dives->current = (dives->current + 1) % DIVES;
  dives->stay = 0;
}
