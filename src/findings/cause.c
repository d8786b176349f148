#include "findings/cause.h"

void cause_free(struct cause *cause) {
  array_each(sequel, &cause->sequels) free(sequel->choice);
  free(cause->sequels.items);
  free(cause->ranks.items);
  free(cause->others.items);
  free(cause->choice);
  *cause = (struct cause){0};
}

const char *cause_name(enum cause_kind kind) {
  switch (kind) {
  case CAUSE_SKIPPED: return "skipped";
  case CAUSE_FEWER: return "fewer";
  case CAUSE_EXTRA: return "extra";
  case CAUSE_DEPARTURE: return "departure";
  case CAUSE_STOLEN: return "stolen";
  case CAUSE_CHOICE: return "choice";
  case CAUSE_BUFFERING: return "buffering";
  case CAUSE_TAG: return "tag";
  case CAUSE_COMMUNICATOR: return "communicator";
  case CAUSE_NONE: break;
  }
  UNREACHABLE();
}
