#include "amd64/native.h"

#include <sys/mman.h>
#include <sys/syscall.h>

#include "amd64/instruction.h"
#include "base/bytes.h"

enum { BARE = 1 << PREFIX_NONE, P66 = 1 << PREFIX_66, PF3 = 1 << PREFIX_F3, PF2 = 1 << PREFIX_F2 };
enum { WHOLE = BARE | P66, SCALAR = PF3 | PF2, ANY = WHOLE | SCALAR };
enum { NO_MODRM = 1, NO_ACCESS = 2, NO_VEX = 4, NARROW = 8, MAY_MISALIGN = 16, MUST_ALIGN = 32 };
enum { CODE_BYTES = 1 << 20, LONGEST_ENDING = 32 };

// Among what is missing, Valgrind rounds twice from 64-bit integers to `float`, emulates fused operations, and takes
// some of the AVX predicates for others.
static const struct row {
  enum opcode_map map;
  uint8_t prefixes;
  const char *opcodes;
  uint8_t traits;
  uint8_t refused; // a bit for each value of the ModR/M byte's middle field
} rows[] = {
    {MAP_PLAIN, WHOLE, "\x01\x02\x03\x08\x09\x0a\x0b\x20\x21\x22\x23\x28\x29\x2a\x2b", 0, 0}, // add, or, and, sub
    {MAP_PLAIN, WHOLE, "\x30\x31\x32\x33\x38\x39\x3a\x3b\x84\x85", 0, 0},                     // xor, cmp, test
    {MAP_PLAIN, WHOLE, "\x05\x0d\x25\x2d\x35\x3c\x3d\xa8\xa9", NO_MODRM, 0},                  // the same with rax
    {MAP_PLAIN, WHOLE, "\x80\x81\x83", 0, 0x0c},                                              // and with constants
    {MAP_PLAIN, WHOLE, "\x63\x69\x6b\x88\x89\x8a\x8b", 0, 0},                                 // imul, mov
    {MAP_PLAIN, WHOLE, "\xc6\xc7", 0, 0xfe},                                                  // mov of a constant
    {MAP_PLAIN, WHOLE, "\x90\x98\x99\xb8\xb9\xba\xbb\xbc\xbd\xbe\xbf", NO_MODRM, 0},          // nop, cltq, cqto, mov
    {MAP_PLAIN, WHOLE, "\x8d", NO_ACCESS, 0},                                                 // lea
    {MAP_PLAIN, BARE, "\xc1\xd1\xd3", 0, 0x4c},                                               // shifts, rotations
    {MAP_PLAIN, WHOLE, "\xf6\xf7", 0, 0xc2},                                                  // test, not, neg, mul
    {MAP_PLAIN, WHOLE, "\xfe\xff", 0, 0xfc},                                                  // inc, dec
    {MAP_0F, WHOLE, "\x1f", NO_ACCESS | NO_VEX, 0},                                           // nop
    {MAP_0F, WHOLE, "\x42\x43\x44\x45\x46\x47\x48\x49\x4c\x4d\x4e\x4f", NO_VEX, 0},           // cmov
    {MAP_0F, BARE, "\x92\x93\x94\x95\x96\x97\x98\x99\x9c\x9d\x9e\x9f", NO_VEX, 0},            // set
    {MAP_0F, WHOLE, "\xaf\xb6\xb7\xbe\xbf", NO_VEX, 0},                                       // imul, movz, movs
    {MAP_0F, ANY, "\x10\x11", MAY_MISALIGN, 0},                                               // movups, movsd
    {MAP_0F, PF3, "\x6f\x7f", MAY_MISALIGN, 0},                                               // movdqu
    {MAP_0F, WHOLE, "\x28\x29", MUST_ALIGN, 0},                                               // movaps
    {MAP_0F, P66, "\x6f\x7f", MUST_ALIGN, 0},                                                 // movdqa
    {MAP_0F, WHOLE, "\x12\x13\x14\x15\x16\x17\xc6", 0, 0},                                    // halves, shuffles
    {MAP_0F, WHOLE, "\x2e\x2f\x54\x55\x56\x57", 0, 0},                                        // comisd, logic
    {MAP_0F, ANY, "\x51\x58\x59\x5a\x5c\x5d\x5e\x5f", 0, 0},                                  // arithmetic
    {MAP_0F, ANY, "\xc2", NO_VEX, 0},                                                         // cmpsd
    {MAP_0F, PF2, "\x12\x2a\x2c", 0, 0},                                                      // movddup, cvtsi2sd
    {MAP_0F, PF3, "\x2a", NARROW, 0},                                                         // cvtsi2ss
    {MAP_0F, PF3, "\x2c\x7e\xe6", 0, 0},                                                      // cvttss2si, movq
    {MAP_0F, P66, "\x62\x66\x6a\x6c\x6d\x6e\x70\x72\x73\x76\x7e\xd6", 0, 0},                  // integers: moves
    {MAP_0F, P66, "\xd4\xdb\xdf\xeb\xef\xf4\xfa\xfb\xfe", 0, 0},                              // and arithmetic
    {MAP_0F38, P66, "\x18\x19", 0, 0},                                                        // vbroadcast
    {MAP_0F3A, P66, "\x18\x19", 0, 0},                                                        // vinsert, vextract
};

// They lie in the tool's image, from where the program's constants are in reach of a 32-bit displacement.
static _Alignas(PAGE) uint8_t copies[CODE_BYTES];
static size_t used;

static volatile uint64_t turns_left; // only the copies read it

// See switching.S.
typedef void switcher(const void *code, ULong *general, void *vectors);
switcher switching_to_sse, switching_to_avx;
extern const void *switching_back;

static const struct row *row_of(const struct instruction *instruction) {
  if (!instruction->opcode || instruction->is_in_thread || instruction->has_short_address) return NULL;
  for (const struct row *row = rows; row < rows + COUNT(rows); row++)
    if (row->map == instruction->map && row->prefixes >> instruction->prefix & 1 &&
        VG_(strchr)(row->opcodes, (char)instruction->opcode))
      return row;
  return NULL;
}

enum native_kind native_kind_of(Addr start) {
  struct instruction instruction;
  const uint8_t *modrm = instruction_read_opcode(&instruction, (const uint8_t *)start);
  const struct row *row = row_of(&instruction);
  if (!row || (row->traits & NO_VEX && instruction.is_vex) || (row->traits & NARROW && instruction.is_wide))
    return NATIVE_REFUSED;
  if (row->traits & NO_MODRM) return NATIVE_IN_REGISTERS;
  if (row->refused >> (*modrm >> 3 & 7) & 1) return NATIVE_REFUSED;
  if (*modrm >> 6 == 3 || row->traits & NO_ACCESS) return NATIVE_IN_REGISTERS;
  bool may_misalign = row->traits & MAY_MISALIGN || (instruction.is_vex && !(row->traits & MUST_ALIGN));
  return may_misalign ? NATIVE_UNALIGNED : NATIVE_ALIGNED;
}

static bool adjust(uint8_t *displacement, int64_t change) {
  int32_t value;
  bytes_copy(&value, displacement, sizeof value);
  bool overflows = __builtin_add_overflow(value, change, &value);
  bytes_copy(displacement, &value, sizeof value);
  return !overflows;
}

// Returns whether the copy can reach its operand.
static bool relocate(uint8_t *copy, Addr original, struct native_loop *loop) {
  enum { WITHOUT_MIDDLE = 0xc7, FROM_PC = 5 };
  struct instruction instruction;
  uint8_t *modrm = (uint8_t *)instruction_read_opcode(&instruction, copy);
  loop->has_wide_vectors |= instruction.is_vex;
  if (row_of(&instruction)->traits & NO_MODRM || (*modrm & WITHOUT_MIDDLE) != FROM_PC) return true;
  return adjust(modrm + 1, (int64_t)(original - (Addr)copy));
}

// Of an instruction that ends with the distance to a place.
static uint8_t *emit(uint8_t *code, const char *opcode, const volatile void *place) {
  size_t length = VG_(strlen)(opcode);
  int32_t distance = (int32_t)((Addr)place - (Addr)(code + length + sizeof distance));
  bytes_copy(code, opcode, length);
  bytes_copy(code + length, &distance, sizeof distance);
  return code + length + sizeof distance;
}

struct native_loop native_copy(const Addr *starts, size_t count) {
  size_t size = starts[count] - starts[0];
  if (!used && base_syscall(SYS_mprotect, (Addr)copies, sizeof copies, PROT_READ | PROT_WRITE | PROT_EXEC, 0, 0, 0))
    return (struct native_loop){0};
  if (used + size + LONGEST_ENDING > sizeof copies) return (struct native_loop){0};
  uint8_t *code = copies + used;
  struct native_loop loop = {code, false};
  bytes_copy(code, (const void *)starts[0], size);
  for (size_t i = 0; i < count; i++)
    if (!relocate(code + (starts[i] - starts[0]), starts[i], &loop)) return (struct native_loop){0};
  uint8_t *end = emit(code + size, "\x48\xff\x0d", &turns_left); // dec
  end = emit(end, "\x0f\x85", code);                             // jnz
  end = emit(end, "\xff\x25", &switching_back);                  // jmp
  used = round_up((size_t)(end - copies), CACHE_LINE);
  return loop;
}

void native_run(struct native_loop loop, uint64_t turns) {
  ASSERT(loop.code && turns);
  turns_left = turns;
  (loop.has_wide_vectors ? switching_to_avx : switching_to_sse)(loop.code, &cpu->guest_RAX, cpu->guest_YMM0);
}
