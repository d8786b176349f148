#include "recorder.h"

#include "protocol/recording.h"
#include "protocol/windows.h"

// The replay does without lessons, and hands over between threads as it is told.
static void record_reply(void *context, int rank, uint32_t call, uint32_t reply, bool names_thread) {
  struct recorder *recorder = context;
  const struct store *store = recorder->ranks->store;
  struct recorded_reply head = {.kind = record_kind(store, call)};
  if (rank != recorder->rank || head.kind == RECORD_STUDY || head.kind == RECORD_THREAD) return;
  reply_expand(store, intern_words(&recorder->ranks->replies, reply), &recorder->pieces);
  if (names_thread) array_remove(&recorder->pieces, 0);
  if (head.kind == RECORD_FILE) head.request = *(const struct file_request *)record_head(store, call);
  if (head.kind == RECORD_ATOMIC) {
    const struct atomic_head *atomic = record_head(store, call);
    head.request = (struct file_request){.offset = atomic->offset, .size = atomic->length};
  }
  struct bytes path = head.kind == RECORD_FILE || head.kind == RECORD_ATOMIC ? record_bytes(store, call, 1) : label("");
  head.path_size = (uint32_t)path.size;
  array_each(piece, &recorder->pieces) head.size += piece->iov_len;
  fwrite(&head, sizeof head, 1, recorder->out);
  if (path.size) fwrite(path.bytes, 1, path.size, recorder->out);
  array_each(piece, &recorder->pieces) fwrite(piece->iov_base, 1, piece->iov_len, recorder->out);
}

static void note_handover(void *context, int rank, uint32_t record, uint32_t event) {
  struct recorder *recorder = context;
  (void)event;
  if (rank == recorder->rank && record_kind(recorder->ranks->store, record) == RECORD_HANDOVER)
    array_push(&recorder->handovers, *(const struct handover *)record_head(recorder->ranks->store, record));
}

struct observer recorder_begin(struct recorder *recorder, struct ranks *ranks, int rank, FILE *out) {
  *recorder = (struct recorder){ranks, rank, .out = out};
  fwrite(&ranks->pool.launch->rules, sizeof(struct rules), 1, out);
  ranks->decoder.keeps_leaps = true;
  return (struct observer){.on_reply = record_reply, .on_effect = note_handover, .context = recorder};
}

// The clock only rises along a schedule, so a leap that doesn't is from a step that was run again.
static uint64_t record_leaps(const struct recorder *recorder) {
  uint64_t count = 0, next = 0;
  array_each(leap, &recorder->ranks->decoder.leaps) {
    if (leap->rank != (uint64_t)recorder->rank || leap->from < next) continue;
    fwrite(leap, sizeof *leap, 1, recorder->out);
    next = leap->from + leap->length;
    count++;
  }
  return count;
}

void recorder_end(struct recorder *recorder) {
  array_each(handover, &recorder->handovers) fwrite(handover, sizeof *handover, 1, recorder->out);
  struct recording_end end = {recorder->handovers.count, record_leaps(recorder)};
  fwrite(&end, sizeof end, 1, recorder->out);
  recorder->ranks->decoder.keeps_leaps = false;
  free(recorder->handovers.items);
  free(recorder->pieces.items);
}
