#include "linux/faults.h"

#include "linux/handlers.h"
#include "linux/signals.h"
#include "memory/access.h"
#include "memory/mapped.h"
#include "step/step.h"
#include "step/verdicts.h"

static registers at_fault;

void faults_note(ThreadId thread, Int signal, Bool on_other_stack) {
  (void)thread, (void)signal, (void)on_other_stack;
  machine_save(&at_fault);
}

// The processor gives no address if that isn't canonical.
static bool explains(Addr access, const siginfo_t *info) {
  Addr fault = (Addr)info->si_addr;
  if (info->si_code == SI_KERNEL) return access >= ZONES_END;
  return access && (fault - access < WIDEST_ACCESS || fault - SHADOW_DISTANCE - access < WIDEST_ACCESS ||
                    (access >= ZONES_END && fault >= ZONES_END));
}

// As if the function at the bad address had just been entered, so that its caller is named.
static _Noreturn void report_jump(void) {
  Addr target = machine_pc();
  if (mapped_length(machine_sp(), sizeof(Addr), false) == sizeof(Addr)) machine_return_to_call();
  verdicts_finding(FINDING_SIGNAL, "SIGSEGV: jump to address %#lx, which is %s", target, access_describe(target));
  verdicts_die();
}

static bool is_code(Addr address) {
  const NSegment *segment = VG_(am_find_nsegment)(address);
  return segment && segment->hasX && segment->kind & (SkAnonC | SkFileC);
}

static _Noreturn void report_division(const char *fault) {
  if (rank->handles_bad_arithmetic) step_note_bound(BOUND_FAULT_HANDLER);
  verdicts_finding(FINDING_SIGNAL, "SIGFPE: integer division %s", fault);
  verdicts_die();
}

static _Noreturn void report_segmentation(const siginfo_t *info) {
  Addr tag = machine_pc() >> TAG_SHIFT, untagged = machine_pc() & ((1UL << TAG_SHIFT) - 1);
  const Addr *accessed = machine_spares()->last_address;
  if (!is_code(untagged)) report_jump();
  machine_set_pc(untagged);
  if (tag == TAG_DIVISION) report_division("by zero");
  if (tag) access_report(accessed[false], tag, false);
  for (int store = 1; store >= 0; store--)
    if (explains(accessed[store], info)) access_report(accessed[store], 0, store);
  if (info->si_code != SI_KERNEL) access_report((Addr)info->si_addr, 0, false);
  verdicts_finding(FINDING_SIGNAL, "SIGSEGV: an instruction has an invalid or misaligned address");
  verdicts_die();
}

static void check_instruction(const uint8_t *instruction) {
  if (machine_is_trap(instruction)) return;
  verdicts_undecided("executes an instruction that Valgrind lacks (%s): build it without -march=native or -mavx512f",
                     machine_is_avx512(instruction) ? "AVX-512" : "an extension of x86-64");
}

long faults_handle(int signal, const siginfo_t *info) {
  if (verdicts_abandoned) {
    step_end_rank();
    return ELSEWHERE;
  }
  machine_load(&at_fault);
  if (signal == SIGSEGV) report_segmentation(info);
  if (signal == SIGFPE) report_division("overflows");
  if (signal == SIGILL) check_instruction((const uint8_t *)machine_pc());
  signals_kill(signal);
}
