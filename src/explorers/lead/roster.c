#include "explorers/lead/roster.h"

void roster_init(struct roster *roster, struct post *post) {
  *roster =
      (struct roster){post, post->links->count, .members = alloc_zeroed(post->links->count, sizeof(struct member))};
}

void roster_free(struct roster *roster) {
  free(roster->members);
}

// NOLINTBEGIN(bugprone-macro-parentheses): `each` is declared here
#define each_member(each, roster)                                                                                      \
  for (struct member *each = (roster)->members; each < (roster)->members + (roster)->count; each++)
// NOLINTEND(bugprone-macro-parentheses)

const struct status *roster_note(struct roster *roster, uint32_t from, struct unpacker *letter) {
  unpack_plain(letter, roster->members[from].status);
  roster->members[from].has_answered = true;
  return &roster->members[from].status;
}

bool roster_is_ready(const struct roster *roster) {
  each_member(member, roster) {
    if (!member->has_answered) return false;
  }
  return true;
}

static bool awaits_offer(const struct member *member) {
  return member->offers != member->status.offers;
}

// The estimate of what is left holds until its next status.
void roster_balance(struct roster *roster) {
  each_member(idle, roster) {
    if (!idle->status.is_idle || idle->status.pending || awaits_offer(idle)) continue; // a pause makes any idle
    struct member *richest = roster->members;
    each_member(member, roster) {
      if (member->status.pending > richest->status.pending) richest = member;
    }
    if (richest->status.pending < 2) return;
    richest->status.pending /= 2;
    idle->offers++;
    pack_word(post_command(roster->post, (uint32_t)(richest - roster->members), COMMAND_GIVE),
              (uint32_t)(idle - roster->members));
  }
}

void roster_even_out(struct roster *roster) {
  enum { MOST_PERCENT = 140 }; // of the mean
  uint64_t most = roster_extent(roster, (struct extent){0}).states * MOST_PERCENT / 100 / roster->count;
  bool another_works = false;
  each_member(member, roster) { // one that only hunts is never idle
    another_works |= member->status.extent.states <= most && member->status.pending && !member->status.is_idle;
  }
  each_member(member, roster) {
    if (member->is_held_back == (another_works && member->status.extent.states > most)) continue;
    member->is_held_back = !member->is_held_back;
    pack_word(post_command(roster->post, (uint32_t)(member - roster->members), COMMAND_HOLD_BACK),
              member->is_held_back);
  }
}

// The statuses are from different moments. But if they stay the same at a roll call after all of them, nothing has
// happened in between (Mattern's four counters).
bool roster_is_quiet(struct roster *roster) {
  uint64_t sent = 0, received = 0;
  bool are_idle = true, have_answered = true;
  each_member(member, roster) {
    sent += member->status.sent;
    received += member->status.received;
    are_idle &= member->status.is_idle && !awaits_offer(member);
    have_answered &= member->status.roll_call == roster->roll_call;
  }
  if (!are_idle || sent != received) return roster->awaits_answers = false;
  if (roster->awaits_answers && sent == roster->letters) {
    roster->awaits_answers = !have_answered;
    return roster->was_quiet = have_answered;
  }
  roster->awaits_answers = true;
  roster->letters = sent;
  roster->roll_call++;
  for (uint32_t to = 0; to < roster->count; to++)
    pack_word(post_command(roster->post, to, COMMAND_ROLL_CALL), roster->roll_call);
  return false;
}

struct extent roster_extent(const struct roster *roster, struct extent all) {
  each_member(member, roster) {
    const struct extent *own = &member->status.extent;
    all.states += own->states;
    all.transitions += own->transitions;
    all.calls += own->calls;
    if (own->depth > all.depth) all.depth = own->depth;
    if (own->deepest > all.deepest) all.deepest = own->deepest;
  }
  return all;
}

uint64_t roster_others_memory(const struct roster *roster) {
  struct tuples machines;
  tuples_init(&machines, 2);
  uint64_t *sums = alloc_zeroed(roster->count, sizeof *sums), most = 0;
  each_member(member, roster) {
    uint64_t machine = member->status.machine;
    uint64_t *sum = &sums[tuples_add(&machines, (uint32_t[]){(uint32_t)machine, (uint32_t)(machine >> 32)})];
    if ((*sum += member->status.memory) > most) most = *sum;
  }
  free(sums);
  tuples_free(&machines);
  return most - roster->members[LEAD].status.memory;
}
