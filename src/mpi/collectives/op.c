#include "mpi/collectives/op.h"

#include "mpi/buffers/buffer_checks.h"
#include "mpi/buffers/overlap.h"
#include "mpi/calls/arguments.h"
#include "mpi/calls/implementations.h"
#include "mpi/calls/library.h"
#include "mpi/datatypes/contents.h"
#include "protocol/arithmetic.h"

#define PREDEFINED(name)                                                                                               \
  { .object = {(intptr_t)(name), HANDLE_OP, .permanent = true}, .commutes = true }

static struct op predefined[] = {
    PREDEFINED(MPI_SUM),     PREDEFINED(MPI_MIN),   PREDEFINED(MPI_MAX),    PREDEFINED(MPI_PROD),
    PREDEFINED(MPI_BAND),    PREDEFINED(MPI_BOR),   PREDEFINED(MPI_BXOR),   PREDEFINED(MPI_LAND),
    PREDEFINED(MPI_LOR),     PREDEFINED(MPI_LXOR),  PREDEFINED(MPI_MINLOC), PREDEFINED(MPI_MAXLOC),
    PREDEFINED(MPI_REPLACE), PREDEFINED(MPI_NO_OP),
};

enum { OPERAND_ALIGNMENT = 16 };

struct op *check_op(MPI_Op handle, const char *name) {
  for (struct op *op = predefined; op < predefined + sizeof predefined / sizeof *predefined; op++)
    if (op->object.handle == (intptr_t)handle) return op;
  return check_handle(HANDLE_OP, handle, name);
}

static void check_defined(const struct op *op, uint32_t unit) {
  uint32_t operation = op->object.handle;
  if (arithmetic_is_defined(operation, unit)) return;
  bool is_integer_in_practice = unit == ABI(MPI_CHAR) || basic_type(unit)->family == FAMILY_ADDRESS;
  if (is_integer_in_practice && arithmetic_is_defined(operation, ABI(MPI_INT)))
    report(FINDING_UNPORTABLE_OPERATION, "the standard doesn't define %s for %s", SHOWN_HANDLE(op->object.handle),
           shown(SHOW_HANDLE, unit).text);
  else
    reject(FINDING_BAD_OPERATION, MPI_ERR_OP, "%s is not defined for %s", SHOWN_HANDLE(op->object.handle),
           unit ? shown(SHOW_HANDLE, unit).text : "a derived datatype");
}

void op_check_reduction(const struct op *op, const struct datatype *type) {
  if (op->function) return;
  if (op->object.handle == (intptr_t)MPI_REPLACE || op->object.handle == (intptr_t)MPI_NO_OP)
    reject(FINDING_BAD_OPERATION, MPI_ERR_OP, "%s is only for accumulates to a window",
           SHOWN_HANDLE(op->object.handle));
  check_defined(op, contents_predefined(type));
}

void op_check_accumulate(const struct op *op, uint32_t unit) {
  if (op->function) reject(FINDING_BAD_OPERATION, MPI_ERR_OP, "an accumulate takes only predefined operations");
  if (unit) check_defined(op, unit);
}

static void apply_predefined(const struct op *op, const struct buffer *shape, const char *in, char *inout) {
  arithmetic_apply(op->object.handle, shape->type->unit, in, inout, shape->count);
}

// Whether the operands are combined from the last to the first.
static bool goes_backwards(const struct op *op, const struct buffer *result) {
  return guest_rules()->regroup && (op->function || !arithmetic_commutes(op->object.handle, result->type->unit));
}

// Two floating-point numbers have one sum and one product, but the lesser of two zeros, or of a NaN, is either.
static bool depends_on_platform(const struct op *op, const struct buffer *result, size_t count) {
  if (count < 2) return false;
  if (op->function) return count > 2 || op->commutes || result->count > 1;
  uint32_t operation = op->object.handle;
  bool symmetric = operation == ABI(MPI_SUM) || operation == ABI(MPI_PROD);
  return !arithmetic_commutes(operation, result->type->unit) && (count > 2 || !symmetric);
}

static void call_with_small_counts(MPI_User_function *function, const struct buffer *in, const struct buffer *inout,
                                   MPI_Datatype type) {
  for (int64_t done = 0; done < in->count; done += INT_MAX) {
    int64_t offset = done * datatype_extent(in->type);
    int count = in->count - done < INT_MAX ? (int)(in->count - done) : INT_MAX;
    function(in->address + offset, inout->address + offset, &count, &type);
  }
}

// The datatype gets a handle for the call, in case the program has freed its own.
static void call_function(const struct op *op, const struct buffer *in, const struct buffer *inout) {
  object_hand_out(object_retain(in->type));
  MPI_Datatype type = (MPI_Datatype)dialect_handle_of(op->language, &in->type->base.object);
  uint64_t outer = library.reducing;
  library.reducing = entry_stack();
  struct entry *entry = entry_suspend();
  if (op->takes_large_counts)
    ((MPI_User_function_c *)op->function)(in->address, inout->address, &(MPI_Count){in->count}, &type);
  else
    call_with_small_counts(op->function, in, inout, type);
  library.reducing = outer;
  entry_resume(entry);
  object_withdraw(in->type);
}

static void take_operand(char *into, const struct buffer *result, struct margins margins) {
  if (margins.before) guest_take(NULL, margins.before * result->type->size);
  guest_take(into, buffer_bytes(result));
  if (margins.after) guest_take(NULL, margins.after * result->type->size);
}

// Folds as it reads, and leaves the total at the start of the memory.
static char *fold_predefined(const struct op *op, const struct buffer *result, struct margins margins, size_t count) {
  size_t bytes = buffer_bytes(result);
  char *memory = allocate(2, bytes);
  for (size_t left = count; left--;) {
    take_operand(memory + left % 2 * bytes, result, margins);
    if (left < count - 1) apply_predefined(op, result, memory + (left + 1) % 2 * bytes, memory + left % 2 * bytes);
  }
  return memory;
}

char *op_take_operands(const struct op *op, const struct buffer *result, struct margins margins, size_t count) {
  if (depends_on_platform(op, result, count)) report_bound(BOUND_REDUCTIONS, NULL);
  if (!op->function && !goes_backwards(op, result)) return fold_predefined(op, result, margins, count);
  char *operands = allocate(count, buffer_bytes(result));
  for (size_t i = 0; i < count; i++) take_operand(operands + i * buffer_bytes(result), result, margins);
  return operands;
}

// Memory in the layout of `shape`, with room for its padding too, since functions copy whole structs.
static struct buffer lay_out(const struct buffer *shape, char **memory) {
  struct buffer buffer = *shape;
  buffer.address = NULL;
  struct bounds bounds = buffer_bounds(&buffer);
  const struct datatype *type = shape->type;
  int64_t before = type->true_lower > type->lower ? type->true_lower - type->lower : 0;
  int64_t after = type->upper > type->true_upper ? type->upper - type->true_upper : 0;
  uintptr_t first = (bounds.first - before) / OPERAND_ALIGNMENT * OPERAND_ALIGNMENT;
  *memory = allocate(bounds.end + after - first, 1);
  buffer.address = (char *)((uintptr_t)*memory - first);
  return buffer;
}

// A first piece of one item parts whatever the function may take to belong together. The pieces lie side by side, as
// they do in a library, so a function that ignores its length computes some items twice.
static void call_on_pieces(const struct op *op, struct buffer in, struct buffer inout) {
  if (guest_rules()->pieces && in.count > 1) {
    int64_t rest = in.count - 1;
    in.count = inout.count = 1;
    call_function(op, &in, &inout);
    in.address += datatype_extent(in.type);
    inout.address += datatype_extent(in.type);
    in.count = inout.count = rest;
  }
  call_function(op, &in, &inout);
}

// Leaves the total in the first operand. With pieces the sides have room for one more item, so a function that takes
// the last piece for a whole vector damages nothing.
static void fold_with_function(const struct op *op, const struct buffer *result, char *operands, size_t count) {
  char *memory[2];
  struct buffer room = *result;
  room.count += guest_rules()->pieces && result->count > 1;
  struct buffer sides[] = {lay_out(&room, &memory[0]), lay_out(&room, &memory[1])}, *total = &sides[0],
                *next = &sides[1];
  total->count = next->count = result->count;
  bool backwards = goes_backwards(op, result);
  for (size_t i = 0; i < count; i++) {
    buffer_unpack(i ? next : total, operands + (backwards ? count - 1 - i : i) * buffer_bytes(result));
    if (!i) continue;
    if (backwards && !op->commutes) {
      call_on_pieces(op, *next, *total);
      continue;
    }
    call_on_pieces(op, *total, *next);
    struct buffer *used = total;
    total = next;
    next = used;
  }
  buffer_pack(total, operands);
  guest_free(memory[1]);
  guest_free(memory[0]);
}

static void fold_backwards(const struct op *op, const struct buffer *result, char *operands, size_t count) {
  size_t bytes = buffer_bytes(result);
  for (size_t i = count - 1; i; i--) apply_predefined(op, result, operands + i * bytes, operands + (i - 1) * bytes);
}

void op_finish(const struct op *op, const struct buffer *result, char *operands, size_t count) {
  if (op->function && buffer_bytes(result)) fold_with_function(op, result, operands, count);
  if (!op->function && goes_backwards(op, result)) fold_backwards(op, result, operands, count);
  buffer_unpack(result, operands);
  guest_free(operands);
}

void mpi_reduce_local(const void *in_address, void *inout_address, int64_t count, struct datatype *type,
                      struct op *op) {
  struct buffer in = {(char *)in_address, count, type, "inbuf"}, inout = {inout_address, count, type, "inoutbuf"};
  op_check_reduction(op, type);
  check_buffer(&in, USE_LOAD);
  check_buffer(&inout, USE_STORE);
  check_no_alias(blocks_of(&in), blocks_of(&inout));
  size_t bytes = buffer_bytes(&in);
  if (!bytes) return;
  if (op->function) {
    call_function(op, &in, &inout);
    return;
  }
  char *packed = temporary(2, bytes);
  buffer_pack(&in, packed);
  buffer_pack(&inout, packed + bytes);
  apply_predefined(op, &in, packed, packed + bytes);
  buffer_unpack(&inout, packed + bytes);
}

static MPI_Op create(void *function, bool commutes, bool takes_large_counts) {
  struct op *op = object_new(HANDLE_OP, sizeof *op, NULL);
  op->function = function;
  op->language = current->language;
  op->commutes = commutes;
  op->takes_large_counts = takes_large_counts;
  return object_hand_out(op);
}

void mpi_op_create(MPI_User_function *function, int commutes, MPI_Op *handle) {
  *handle = create(function, commutes, false);
}

void mpi_op_create_c(MPI_User_function_c *function, int commutes, MPI_Op *handle) {
  *handle = create(function, commutes, true);
}

void mpi_op_commutative(struct op *op, int *commutes) {
  *commutes = op->commutes;
}

void mpi_op_free(MPI_Op *handle) {
  object_withdraw(check_handle(HANDLE_OP, *handle, "op"));
  *handle = MPI_OP_NULL;
}
