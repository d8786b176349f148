// Registers the tool with Valgrind's core, and removes what would differ between two launches. README.md is the map.
#include <elf.h>

#include "base/base.h"

#include <pub_tool_libcproc.h>
#include <pub_tool_options.h>

#include "base/bytes.h"
#include "dispatch/syscalls.h"
#include "instrument/instrument.h"
#include "linux/faults.h"
#include "memory/blocks.h"
#include "rank/frames.h"
#include "rank/shadow.h"
#include "snapshot/snapshots.h"
#include "step/branches.h"
#include "step/output.h"
#include "step/stacks.h"
#include "step/step.h"
#include "step/verdicts.h"
#include "world/chance.h"

enum { AVERAGE_TRANSLATION = 400 };

// Valgrind reads debug information only to unwind stacks; the explorer finds the source lines. So the linker has
// these take the place of its reading of line tables, and of separate debug files.
void *__real_vgModuleLocal_img_from_local_file(const char *path);

void *__wrap_vgModuleLocal_img_from_local_file(const char *path) {
  return VG_(strstr)(path, "/usr/lib/debug/") == path ? NULL : __real_vgModuleLocal_img_from_local_file(path);
}

void __wrap_vgModuleLocal_read_debuginfo_dwarf3(void) {}

// Checking each block's intermediate code after each pass takes a tenth of a short run.
void __real_sanityCheckIRSB(const IRSB *block, const char *pass, Bool flat, IRType word);

void __wrap_sanityCheckIRSB(const IRSB *block, const char *pass, Bool flat, IRType word) {
  if (channel->self_check) __real_sanityCheckIRSB(block, pass, flat, word);
}

// Valgrind puts a library of its own first, which only other tools need.
static void drop_core_preload(void) {
  char *list = VG_(getenv)("LD_PRELOAD"), *rest = list ? VG_(strchr)(list, ':') : NULL;
  if (rest) bytes_copy(list, rest + 1, VG_(strlen)(rest));
}

static void fix_auxiliary_vector(void) {
  char **variable = VG_(client_envp);
  while (*variable) variable++;
  for (Elf64_auxv_t *entry = (Elf64_auxv_t *)(variable + 1); entry->a_type != AT_NULL; entry++) {
    if (entry->a_type == AT_RANDOM) chance_fix_seed((uint8_t *)entry->a_un.a_val);
    if (entry->a_type == AT_IGNORE) entry->a_un.a_val = 0;
  }
}

static void before_first_instruction(ThreadId thread) {
  (void)thread;
  drop_core_preload();
  fix_auxiliary_vector();
  frames_init();
}

static void note_first_mapping(Addr start, SizeT size, Bool readable, Bool writable, Bool executable,
                               ULong debug_info) {
  (void)readable, (void)writable, (void)executable, (void)debug_info;
  shadow_follow(start, size);
}

// After one of code, the explorer reads the worker's mappings again.
static void note_mapping(Addr start, SizeT size, Bool readable, Bool writable, Bool executable, ULong debug_info) {
  note_first_mapping(start, size, readable, writable, executable, debug_info);
  if (executable) counter_advance(&channel->code_mappings);
}

static void start(void) {
  VG_(clo_vex_control).guest_chase = False; // following jumps would translate much code twice
  bytes_init();
  base_open_channel();
  output_init(verdicts_undecided);
  branches_init();
  snapshots_init();
  shadow_init();
  rank_init();
  blocks_init();
  stacks_init();
  syscalls_init();
}

static void finish(Int status) {
  (void)status;
}

static void describe(void) {
  VG_(details_name)("Aislinn");
  VG_(details_version)(NULL);
  VG_(details_description)("the worker of a model checker for MPI programs");
  VG_(details_copyright_author)("Distributed under the GNU GPL, version 2 or later.");
  VG_(details_bug_reports_to)("Aislinn's maintainers");
  VG_(details_avg_translation_sizeB)(AVERAGE_TRANSLATION);
  VG_(basic_tool_funcs)(start, instrument, finish);
  VG_(track_pre_thread_first_insn)(before_first_instruction);
  VG_(track_new_mem_startup)(note_first_mapping);
  VG_(track_new_mem_mmap)(note_mapping);
  VG_(track_pre_deliver_signal)(faults_note);
  VG_(track_start_client_code)(step_enter_guest);
  VG_(track_stop_client_code)(step_leave_guest);
}

VG_DETERMINE_INTERFACE_VERSION(describe)
