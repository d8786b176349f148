#include "mpi/requests/choice.h"

#include "protocol/guest.h"

// Operations that were opened, less the slots that have been waited for since.
static size_t open_choices;

void choice_open(void) {
  open_choices++;
}

void choice_before_wait(struct wait_head head, size_t slots) {
  if (open_choices || head.poll || head.mode != WAIT_ALL) guest_expect_choice();
  open_choices -= slots < open_choices ? slots : open_choices;
}

void choice_before_probe(void) {
  guest_expect_choice();
}
