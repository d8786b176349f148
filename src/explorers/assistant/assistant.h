// What each explorer does with commands and letters: it goes from stint to stint.
#ifndef AISLINN_EXPLORERS_ASSISTANT_ASSISTANT_H
#define AISLINN_EXPLORERS_ASSISTANT_ASSISTANT_H

#include "explorers/assistant/stint.h"

struct assistant {
  struct post post;
  struct ranks *ranks;
  struct hunting hunting;
  struct stint *stint; // or NULL
  struct scout *scout; // that is still to run; or NULL
  bool prints;         // the lead wants each new text
};

void assistant_open(struct assistant *assistant, struct links *links, struct ranks *ranks);
void assistant_close(struct assistant *assistant);

// The lead's end of a COMMAND_BRIEFING.
void assistant_brief(const struct expansion *first, const struct ranks *ranks, struct packer *packer);

// For struct readers.
void assistant_obey(struct assistant *assistant, enum command command, struct unpacker *letter);
void assistant_rest(struct assistant *assistant);

// Works for a moment, or waits for letters, and sends its own.
void assistant_take_turn(struct assistant *assistant);

// All that an explorer other than the lead does, until its links end or its watch stops it.
void assistant_serve(struct links *links, struct ranks *ranks);

// Tells the lead why the explorer is about to end.
void assistant_give_up(struct links *links, const char *reason);

#endif
