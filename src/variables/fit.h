// Whether a buffer suits a variable, by its size and by its type.
#ifndef AISLINN_VARIABLES_FIT_H
#define AISLINN_VARIABLES_FIT_H

#include "debuginfo/lengths.h"
#include "debuginfo/phrases.h"
#include "variables/use.h"

struct variable {
  const char *name;
  struct shape shape;
  uint64_t address;
  struct declaration declaration; // if it is one of Fortran
  const char *kind;               // what else of Fortran it is, such as "common block"; or NULL
};

static inline uint64_t variable_end(const struct variable *variable) {
  return variable->address + variable->shape.size;
}

static inline bool variable_holds(const struct variable *variable, uint64_t address) {
  return address - variable->address < variable->shape.size;
}

enum misfit_kind { MISFIT_NONE, MISFIT_SIGN, MISFIT_TYPE, MISFIT_SIZE, MISFIT_START };

struct misfit {
  enum misfit_kind kind;
  struct number number; // that isn't of the type
  uint32_t type;
  bool is_cut; // the number is of the type, but the buffer has only a part of it
};

// The variable holds the buffer's anchor.
struct misfit fit_compare(const struct variable *variable, const struct use *use);

// Of several variables that may hold the buffer, one with a higher grade suits it worse. 0 is for one that suits it.
int fit_grade(struct misfit misfit);

struct verdict fit_verdict(const struct variable *variable, const struct use *use);

// For a Fortran value without a variable of its own, which the source writes so.
struct verdict fit_verdict_on_value(const struct variable *value, struct phrase text, const struct use *use);

#endif
