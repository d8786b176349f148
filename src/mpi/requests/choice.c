#include "mpi/requests/choice.h"

#include "mpi/calls/teams.h"
#include "protocol/guest.h"

// Operations that were opened, less the slots that have been waited for since.
static size_t open_choices;

void choice_open(void) {
  open_choices++;
}

static void expect(void) {
  teams_dismiss();
  guest_expect_choice();
}

void choice_before_wait(enum wait_mode mode, bool poll, size_t slots) {
  if (open_choices || poll || mode != WAIT_ALL) expect();
  open_choices -= slots < open_choices ? slots : open_choices;
}

void choice_before_probe(void) {
  expect();
}
