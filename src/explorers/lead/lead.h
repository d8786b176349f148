// The lead in one stint: it hears the explorers and keeps them busy, and works as one of them while it waits.
#ifndef AISLINN_EXPLORERS_LEAD_LEAD_H
#define AISLINN_EXPLORERS_LEAD_LEAD_H

#include "explorers/lead/roster.h"
#include "explorers/lead/team.h"
#include "explorers/states/whole.h"

// It must stay where it was initialised.
struct lead {
  struct team *team;
  struct post *post;
  const struct lab *lab;
  struct search *search;
  struct roster roster;
  struct judging judging;
  struct whole whole;
  words *bequests;         // by explorer, as they were last gathered
  ARRAY(char) open_work;   // likewise, a line for each
  struct extent inherited; // and with no explorer
  double review_due, saving_due;
  const char *obstacle; // why the search can't be divided
  bool bears_doubt;     // the judge's, for now
  bool has_misfit;      // the checkpoint's frontier doesn't fit
};

// Begins the stint, but sends nothing.
void lead_init(struct lead *lead, struct team *team, const struct lab *lab, struct search *search);
void lead_free(struct lead *lead);

bool lead_must_stop(const struct lead *lead);
void lead_command_all(struct lead *lead, enum command command, uint32_t argument);

// Each says false if the stint must stop.
bool lead_await(struct lead *lead, bool (*holds)(struct lead *));
bool lead_await_quiet(struct lead *lead); // without sharing out work
bool lead_gather(struct lead *lead, bool is_for_checkpoint);

#endif
