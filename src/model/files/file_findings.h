// The words for conflicts on files.
#ifndef AISLINN_MODEL_FILES_FILE_FINDINGS_H
#define AISLINN_MODEL_FILES_FILE_FINDINGS_H

#include "model/order/conflicts.h"

enum file_lack {
  LACKS_ORDER,
  LACKS_COMPLETION,  // both are of one rank
  LACKS_FIRST_SYNC,  // they are ordered, but the earlier one isn't known to be synced
  LACKS_SECOND_SYNC, // it is, but only since the later one's last sync
};

void file_findings_race(struct cursor *cursor, enum finding_kind kind, const struct conflict *conflict,
                        enum file_lack lack);

// Says that the two were taken in one order, although another would give another result.
void file_findings_one_order(struct cursor *cursor, const struct conflict *conflict);

#endif
