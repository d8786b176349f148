// What each rank did on one schedule, for comparison with the same schedule on another platform. Its output, its
// warnings and its loads and stores are left out: only its calls and its end count, and the data that it sends.
#ifndef AISLINN_PLATFORMS_TRANSCRIPT_H
#define AISLINN_PLATFORMS_TRANSCRIPT_H

#include "findings/findings.h"
#include "platforms/payload.h"

struct rank_transcript {
  words records;
  size_t compared;
};

// One of a rank's records in the transcript.
struct entry_in_transcript {
  int rank;
  uint32_t record; // 0 for none
};

struct transcript {
  struct findings *findings; // of the check, which know the stacks
  ARRAY(struct rank_transcript) ranks;

  struct entry_in_transcript call; // the first that the second run didn't make alike
  bool call_fails;                 // it is an error in one of the runs
  struct entry_in_transcript data; // the first, before that, with other data
  struct payload_difference payload;
};

void transcript_free(struct transcript *transcript);

// An effect of the first run, and one of the second.
void transcript_add(struct transcript *transcript, int rank, uint32_t record);
void transcript_compare(struct transcript *transcript, int rank, uint32_t record);

#endif
