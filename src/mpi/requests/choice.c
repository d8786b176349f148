#include "mpi/requests/choice.h"

#include "mpi/calls/teams.h"
#include "protocol/guest.h"

// Operations that were opened, less the slots that have been waited for since.
static size_t open_choices;

void choice_open(void) {
  open_choices++;
}

static bool is_expected;

static void expect(void) {
  is_expected = guest_rules()->arenas;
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

void choice_note_reply(const struct completion *first) {
  if (is_expected && first) guest_choose_arena(1 + (uint32_t)first->source + first->index);
  is_expected = false;
}

static bool has_found;

void choice_note_poll(bool is_found) {
  has_found = is_found && guest_rules()->answer_slots;
}

uint32_t choice_slot_of_send(int destination) {
  enum { SLOTS_EACH = 4 };
  return has_found && destination >= 0 ? FIRST_ANSWER_SLOT + SLOTS_EACH * (uint32_t)destination : 0;
}

void choice_note_collective(void) {
  if (guest_rules()->arenas) guest_choose_arena(0);
}
