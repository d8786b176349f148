// What a worker tells when it compares a snapshot with another: one record, whose kind means nothing.
#ifndef AISLINN_PROTOCOL_DIFFERENCES_H
#define AISLINN_PROTOCOL_DIFFERENCES_H

enum difference_field {
  DIFFERENCE_CLOCK,  // uint64_t: the rank's
  DIFFERENCE_FRAMES, // this and the next as in buffers.h
  DIFFERENCE_MEMORY,
  DIFFERENCE_RANGES, // struct range (windows.h): bytes of the program that differ, outside its heap
  DIFFERENCE_BLOCKS, // from here on, the stacks that have allocated blocks which differ
};

#endif
