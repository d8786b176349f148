// The generated table by which calls from Fortran, and from programs of another ABI, are converted.
#ifndef AISLINN_MPI_BINDING_H
#define AISLINN_MPI_BINDING_H

#include "mpi/calls/dialect.h"

enum { MOST_PARAMETERS = 13 };

enum passing {
  PASS_VALUE,    // in Fortran, its address
  PASS_ADDRESS,  // of a buffer, a callback or the like; only a sentinel is converted
  PASS_NUMBERS,  // a pointer to integers or handles
  PASS_STATUSES, // a pointer to statuses
  PASS_STRING,   // in Fortran, its length follows all other arguments
};

enum direction { DIRECTION_IN = 1, DIRECTION_OUT = 2, DIRECTION_INOUT = DIRECTION_IN | DIRECTION_OUT };

// Otherwise a length is the index of the parameter that holds it.
enum { LENGTH_SCALAR = -1, LENGTH_UNKNOWN = -2 };

struct conversion {
  enum passing passing : 8;
  enum meaning meaning : 8;
  enum direction direction : 8;
  uint8_t width, fortran_width; // of one integer or handle: ours, and Fortran's
  int16_t length;
  bool is_bound : 1;         // the call may use fewer elements
  bool is_absent : 1;        // in Fortran
  bool is_shown : 1;         // by traces
  MPI_Datatype fortran_type; // of an integer or a logical; else NULL
};

struct binding {
  void (*body)(void); // checks our values of the parameters, and calls the implementation; NULL if there is none
  uint8_t count;
  bool has_ierror;
  struct conversion conversions[MOST_PARAMETERS];
};

// In the order of function_rows, which has the names.
extern const struct binding bindings[];

// One parameter of a call in progress.
struct argument {
  const struct conversion *conversion;
  const char *name;
  enum language language;
  intptr_t theirs; // as it was passed
  intptr_t ours;   // as the body gets it
  size_t length;   // of a string in Fortran
};

#endif
