// A *frontier* is all of a divided search at a moment at which nothing was under way: the names, nodes and edges of its
// states, the way to each, the twins and the schedules of its findings. Any number of explorers can go on from it. A
// checkpoint holds one for each layout of nodes that has come so far. A piece of the same form has the *inputs*: what
// the check has seen of the world. Only the build that wrote such a piece can read it. For the others, each
// frontier comes with its *open work* (states/open_work.h).
#ifndef AISLINN_EXPLORERS_LEAD_FRONTIERS_H
#define AISLINN_EXPLORERS_LEAD_FRONTIERS_H

#include "model/model.h"
#include "protocol/parcel.h"
#include "support/watch.h"

// Zeroed, none is read or written.
struct frontiers {
  struct word_list stored; // one after the other, as they were saved
  struct bytes open_work;  // likewise

  // It replaces the piece of that name. May be NULL.
  void (*on_saved)(void *context, const char *name, struct bytes piece);
  void *context;

  uint64_t inputs_saved; // their measure
  bool is_past_first;    // the check's first search
  bool was_dropped;      // one didn't fit, and its search has started anew
};

// Whether one of the stored pieces is a frontier.
bool frontiers_are_stored(const struct frontiers *frontiers);

// Has the model see the stored inputs. Returns NULL, or the name of one that has changed, which the caller frees.
char *frontiers_take_inputs(const struct frontiers *frontiers, struct model *origin, struct watch *watch);

// Unless they are the same as last time.
void frontiers_save_inputs(struct frontiers *frontiers, const struct model *model);

// Of the check's first search, if that has one.
bool frontiers_first_options(const struct frontiers *frontiers, struct model_options *options);

// Sets the unpacker to what follows the head of the frontier with the model's rules, if there is one.
bool frontiers_find(const struct frontiers *frontiers, const struct model *model, struct unpacker *unpacker);

// The first and the last for one that is packed.
void frontiers_begin(struct packer *packer);
void frontiers_save(struct frontiers *frontiers, const struct model *model, struct packer *packer,
                    struct bytes open_work);

#endif
