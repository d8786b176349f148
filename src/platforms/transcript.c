#include "platforms/transcript.h"

#include "support/invariant.h"

void transcript_free(struct transcript *transcript) {
  array_each(rank, &transcript->ranks) free(rank->records.items);
  free(transcript->ranks.items);
}

enum likeness { LEFT_OUT, BY_PLACE, BY_HEAD, BY_SEND, BY_RECEIVE };

// A site's arguments are not compared, since those that MPI ignores may well be never written.
static enum likeness likeness_of(const struct store *store, uint32_t record) {
  switch (record_kind(store, record)) {
  case RECORD_SITE:
  case RECORD_TEXT:
  case RECORD_BUFFER:
  case RECORD_PROFILE:
  case RECORD_BOUND:
  case RECORD_LEAPS:
  case RECORD_TOUCH:
  case RECORD_OCCUPY:
  case RECORD_THREAD:
  case RECORD_TURN:
  case RECORD_HANDOVER:
  case RECORD_LESSON:
  case RECORD_STUDY:
  case RECORD_SWITCH:
  case RECORD_START:
  case RECORD_FINDING: // one that stops the rank is followed by a call of its own
  case RECORD_FILE: return LEFT_OUT;
  case RECORD_SEND: return BY_SEND;
  case RECORD_RECEIVE: return BY_RECEIVE;
  case RECORD_JOIN:
  case RECORD_ACCESS:
  case RECORD_EPOCH:
  case RECORD_IO:
  case RECORD_PROBE:
  case RECORD_EXIT: return BY_HEAD;
  case RECORD_DRAIN:
  case RECORD_CANCEL:
  case RECORD_RELEASE:
  case RECORD_EXPOSE:
  case RECORD_CONCEAL:
  case RECORD_WAIT:
  case RECORD_WINDOW_POLL:
  case RECORD_ATOMIC:
  case RECORD_PAUSE:
  case RECORD_DEAD:
  case RECORD_UNDECIDED: return BY_PLACE;
  }
  UNREACHABLE();
}

static bool is_failure(const struct store *store, uint32_t record) {
  enum record_kind kind = record_kind(store, record);
  return kind == RECORD_DEAD || kind == RECORD_PAUSE;
}

static bool are_alike(struct findings *findings, uint32_t first, uint32_t second) {
  const struct store *store = findings->store;
  if (record_kind(store, first) != record_kind(store, second) ||
      findings_own_stack(findings, record_stack(store, first)) !=
          findings_own_stack(findings, record_stack(store, second)))
    return false;
  bool same_head = record_field(store, first, 0) == record_field(store, second, 0);
  switch (likeness_of(store, first)) {
  case LEFT_OUT:
  case BY_PLACE: return true;
  case BY_HEAD: return same_head;
  case BY_SEND: return same_head && record_field(store, first, 1) == record_field(store, second, 1);
  case BY_RECEIVE: {
    const struct receive_head *one = record_head(store, first), *other = record_head(store, second);
    return one->context == other->context && one->source == other->source && one->tag == other->tag;
  }
  }
  UNREACHABLE();
}

static struct rank_transcript *of_rank(struct transcript *transcript, int rank) {
  array_extend(&transcript->ranks, (size_t)rank + 1);
  return &transcript->ranks.items[rank];
}

void transcript_add(struct transcript *transcript, int rank, uint32_t record) {
  struct rank_transcript *own = of_rank(transcript, rank);
  if (likeness_of(transcript->findings->store, record) != LEFT_OUT) array_push(&own->records, record);
}

// What a rank does beyond the end of its transcript says nothing: the first run may have been stopped by another rank.
void transcript_compare(struct transcript *transcript, int rank, uint32_t record) {
  const struct store *store = transcript->findings->store;
  struct rank_transcript *own = of_rank(transcript, rank);
  if (transcript->call.record || own->compared == own->records.count || likeness_of(store, record) == LEFT_OUT) return;
  uint32_t first = own->records.items[own->compared++];
  if (first == record) return;
  if (!are_alike(transcript->findings, first, record)) {
    transcript->call = (struct entry_in_transcript){rank, first};
    transcript->call_fails = is_failure(store, first) || is_failure(store, record);
    return;
  }
  if (transcript->payload.wild) return;
  struct payload_difference difference = payload_compare(store, first, record);
  if (difference.found && !transcript->data.record) {
    transcript->data = (struct entry_in_transcript){rank, first};
    transcript->payload = difference;
  }
  transcript->payload.wild |= difference.wild;
}
