// Brings the rank's mirrors of shared memory up to date before each atomic instruction, as the check did. Such an
// instruction gives way to one that traps, and runs from a copy.
#include <link.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <ucontext.h>

#include "protocol/guest.h"
#include "protocol/windows.h"
#include "replay/heap.h"
#include "replay/recording.h"
#include "replay/replay.h"
#include "replay/threads.h"
#include "replay/turns.h"
#include "world/clocks.h"

enum { MOST_INSTRUCTIONS = 1024, LONGEST_INSTRUCTION = 15, PAGE = 4096 };

static const uint8_t TRAP[] = {0x0f, 0x0b}, JUMP[] = {0xff, 0x25, 0, 0, 0, 0}; // ud2; jmp to the address that follows

static struct copy {
  uintptr_t address;
  uint8_t code[LONGEST_INSTRUCTION + sizeof JUMP + sizeof(uintptr_t)];
} * copies;
static size_t copy_count;

static struct region {
  char *start;
  bool is_mirror;
} * regions;
static size_t region_count, mirrors;

static const struct copy *copy_of(uintptr_t address) {
  for (size_t i = 0; i < copy_count; i++)
    if (copies[i].address == address) return &copies[i];
  return NULL;
}

static void take_reply(void) {
  clocks_were_read();
  if (!turns_pass(TURN_CALL) || !recording_advance(RECORD_ATOMIC))
    replay_stop("the schedule ends at this access to a shared window");
  struct reply_head head;
  guest_take(&head, sizeof head);
  if (head.clock_jump) clocks_advance(1UL << head.clock_jump);
  for (uint32_t i = 0; i < head.patches; i++) {
    struct patch patch;
    guest_take(&patch, sizeof patch);
    char *start = patch.region < region_count ? regions[patch.region].start : NULL;
    guest_take(start ? start + patch.offset : NULL, patch.size);
  }
}

// Any other instruction traps again, and then ends the rank.
static void on_trap(int number, siginfo_t *info, void *context) {
  const struct copy *copy = copy_of((uintptr_t)info->si_addr);
  if (!copy) {
    signal(number, SIG_DFL);
    return;
  }
  threads_begin_trap();
  if (mirrors) take_reply();
  threads_end_trap();
  ((ucontext_t *)context)->uc_mcontext.gregs[REG_RIP] = (greg_t)copy->code;
}

struct wanted {
  const char *name; // of its file, without a terminator
  size_t length;
  uint64_t offset;
  uintptr_t address;
};

// The executable has no name here. It comes first, and counts unless a library has the name.
static int find_address(struct dl_phdr_info *object, size_t size, void *data) {
  struct wanted *wanted = data;
  (void)size;
  const char *slash = strrchr(object->dlpi_name, '/'), *name = slash ? slash + 1 : object->dlpi_name;
  bool is_named = *name && strlen(name) <= wanted->length && !memcmp(name, wanted->name, strlen(name));
  for (const Elf64_Phdr *part = object->dlpi_phdr; part < object->dlpi_phdr + object->dlpi_phnum; part++)
    if ((is_named || !*name) && part->p_type == PT_LOAD && wanted->offset - part->p_offset < part->p_filesz)
      wanted->address = object->dlpi_addr + part->p_vaddr + (wanted->offset - part->p_offset);
  return is_named;
}

static void arm(const char *path, size_t path_size, uint64_t offset, size_t length) {
  const char *name = (const char *)memrchr(path, '/', path_size) + 1;
  struct wanted wanted = {name, (size_t)(path + path_size - name), .offset = offset};
  dl_iterate_phdr(find_address, &wanted);
  if (copy_of(wanted.address)) return;
  void *page = (void *)(wanted.address & -PAGE);
  if (!wanted.address || copy_count == MOST_INSTRUCTIONS ||
      mprotect(page, wanted.address % PAGE + length, PROT_READ | PROT_WRITE | PROT_EXEC))
    replay_fail("stop at an atomic instruction");
  struct copy *copy = &copies[copy_count++];
  uintptr_t next = wanted.address + length;
  copy->address = wanted.address;
  memcpy(mempcpy(mempcpy(copy->code, (const void *)wanted.address, length), JUMP, sizeof JUMP), &next, sizeof next);
  memcpy((void *)wanted.address, TRAP, sizeof TRAP);
}

void guest_mirror(uint32_t region) {
  regions[region].is_mirror = true;
  mirrors++;
  if (copies) return;
  copies = mmap(NULL, MOST_INSTRUCTIONS * sizeof *copies, PROT_READ | PROT_WRITE | PROT_EXEC,
                MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (copies == MAP_FAILED) replay_fail("keep copies of atomic instructions");
  recording_each_atomic(arm);
  if (copy_count)
    sigaction(SIGILL, &(struct sigaction){.sa_sigaction = on_trap, .sa_flags = SA_SIGINFO | SA_NODEFER}, NULL);
}

void guest_track(uint32_t region, const void *address, size_t size, uint64_t stack) {
  (void)size, (void)stack;
  if (region >= region_count) {
    regions = __libc_realloc(regions, (2 * (size_t)region + 1) * sizeof *regions);
    if (!regions) replay_fail("keep track of windows");
    while (region_count <= 2 * (size_t)region) regions[region_count++] = (struct region){0};
  }
  regions[region] = (struct region){(char *)address, false};
}

void guest_untrack(uint32_t region) {
  mirrors -= regions[region].is_mirror;
  regions[region] = (struct region){0};
}
