#include "step/choices.h"

#include "protocol/windows.h"
#include "rank/rank.h"
#include "step/output.h"

static bool opens_choice(const struct output_view *record) {
  switch (record->kind) {
  case RECORD_RECEIVE: return ((const struct receive_head *)record->fields[0])->source == ANY_RANK;
  case RECORD_EPOCH: return ((const struct epoch_head *)record->fields[0])->action <= EPOCH_LOCK_EXCLUSIVE;
  case RECORD_ACCESS: return ((const struct access_head *)record->fields[0])->kind >= ACCESS_FETCH_ACCUMULATE;
  default: return false;
  }
}

static bool wait_chooses(const struct output_view *record) {
  const struct wait_head *head = record->fields[0];
  bool open = rank->open_choices;
  rank->open_choices -= least(rank->open_choices, record->sizes[1] / sizeof(uint32_t));
  return open || head->poll || head->mode != WAIT_ALL;
}

bool choices_ahead(void) {
  struct output_view record = {0};
  for (size_t offset = 0; offset < output_size();) {
    offset = output_view(offset, &record);
    rank->open_choices += opens_choice(&record);
  }
  return record.kind == RECORD_WAIT ? wait_chooses(&record) : record.kind != RECORD_PAUSE;
}
