#include "model/twins/likeness.h"

#include "model/messages/aside.h"
#include "model/messages/matching.h"
#include "model/state/replies.h"
#include "protocol/basic_types.h"
#include "protocol/names.h"
#include "protocol/windows.h"

static uint64_t mix(uint64_t number) {
  number = (number + 1) * 0x9e3779b97f4a7c15U;
  return (number ^ number >> 32) * 0xd6e8feb86659fd93U >> 16;
}

static bool is_of_mpi(const struct cursor *cursor, uint32_t local) {
  enum record_kind kind = record_kind(cursor->store, ranks_call(cursor->model->ranks, local));
  return kind == RECORD_WAIT || kind == RECORD_PROBE;
}

bool likeness_applies(const struct cursor *cursor, struct step_request request, struct step step) {
  if (!is_of_mpi(cursor, request.local) || !is_of_mpi(cursor, step.next)) return false;
  const struct reply_head *head = (const void *)(ranks_reply_words(cursor->model->ranks, request.reply).items + 1);
  return head->yes;
}

struct history likeness_extend(const struct cursor *cursor, struct history history, struct step_request request) {
  struct word_list reply = ranks_reply_words(cursor->model->ranks, request.reply);
  uint32_t call = ranks_call(cursor->model->ranks, request.local), data = 0;
  for (size_t at = 0; at < reply.count; at += reply_piece_words(reply.items + at))
    if (reply.items[at] == REPLY_FIELD) data += (uint32_t)names_field(cursor->store, reply.items[at + 1]).low;
  history.data += data ? data : (uint32_t)names_field(cursor->store, record_stack(cursor->store, call)).low;
  history.replies +=
      (uint32_t)NAME_OF(names_record(cursor->store, call), replies_name(cursor->model, request.reply)).low;
  return history;
}

// As the model would keep it.
static uint32_t kept(const struct cursor *cursor, uint32_t effect) {
  uint32_t record = effect_record(effect);
  return record_kind(cursor->store, record) == RECORD_RECEIVE ? aside_post(cursor, record) : record;
}

// A twin's library must know all requests and regions that a reply can name.
uint64_t likeness_hash(const struct cursor *cursor, int rank, struct step step, enum likeness likeness,
                       struct history history) {
  uint64_t hash = mix((uint64_t)likeness << 32 | (likeness == LIKE_IN_CALL   ? 0
                                                  : likeness == LIKE_IN_DATA ? history.data
                                                                             : history.replies))
                  << 8;
  array_each(request, &view(cursor, rank)->requests) hash += names_record(cursor->store, request->record).low;
  array_each(region, &view(cursor, rank)->regions) hash += names_record(cursor->store, region->record).low;
  struct word_list effects = ranks_effects(cursor->model->ranks, step);
  for (size_t i = 0; i < effects.count; i++)
    if (record_traits(record_kind(cursor->store, effect_record(effects.items[i]))) & TRAIT_COMMUNICATES)
      hash += names_record(cursor->store, kept(cursor, effects.items[i])).low;
  return hash;
}

static bool differ_in_data(const struct cursor *cursor, uint32_t send, uint32_t other) {
  const struct store *store = cursor->store;
  return record_kind(store, send) == RECORD_SEND && record_kind(store, other) == RECORD_SEND &&
         record_site(store, send) == record_site(store, other) &&
         record_field(store, send, SEND_HEAD) == record_field(store, other, SEND_HEAD) &&
         record_field(store, send, SEND_SIGNATURE) == record_field(store, other, SEND_SIGNATURE) &&
         send_size(cursor, send) == send_size(cursor, other);
}

static bool are_alike(const struct cursor *cursor, struct step one, struct step other, bool but_for_data) {
  struct word_list left = ranks_effects(cursor->model->ranks, one), right = ranks_effects(cursor->model->ranks, other);
  if (left.count != right.count) return false;
  for (size_t i = 0; i < left.count; i++) {
    uint32_t ours = left.items[i], theirs = right.items[i];
    if (ours == theirs) continue;
    if (ours - effect_record(ours) != theirs - effect_record(theirs)) return false;
    if (kept(cursor, ours) != kept(cursor, theirs) &&
        !(but_for_data && differ_in_data(cursor, effect_record(ours), effect_record(theirs))))
      return false;
  }
  return true;
}

bool likeness_of_effects(const struct cursor *cursor, struct step one, struct step other) {
  return one.effects == other.effects || are_alike(cursor, one, other, false);
}

bool likeness_but_for_data(const struct cursor *cursor, struct step one, struct step other) {
  return are_alike(cursor, one, other, true);
}

// Done again and again, it changes nothing more.
static bool can_spin(const struct access_head *head) {
  return head->kind == ACCESS_GET || head->kind == ACCESS_SWAP ||
         (head->kind == ACCESS_FETCH_ACCUMULATE &&
          (head->operation == ABI(MPI_NO_OP) || head->operation == ABI(MPI_REPLACE)));
}

bool likeness_is_spin(const struct cursor *cursor, struct step step) {
  struct word_list effects = ranks_effects(cursor->model->ranks, step);
  bool uses_window = false;
  for (size_t i = 0; i < effects.count; i++) {
    uint32_t record = effect_record(effects.items[i]);
    enum record_kind kind = record_kind(cursor->store, record);
    bool waits = kind == RECORD_EPOCH || (kind == RECORD_ACCESS && can_spin(record_head(cursor->store, record)));
    if (!waits && record_traits(kind) & TRAIT_COMMUNICATES) return false;
    uses_window |= waits;
  }
  return uses_window;
}
