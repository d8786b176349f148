// Drives the Valgrind tool through the worker's interface alone, with worker_guest.c as the program.
#include <setjmp.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "protocol/channel.h"
#include "protocol/records.h"
#include "ranks/worker.h"
#include "support/invariant.h"

#include <cmocka.h>

enum { PATIENCE = 600, WAIT_MILLISECONDS = 100 };

struct outcome {
  struct step_result result;
  enum record_kind call;
  char text[256], finding[256];
};

static void read_records(struct outcome *outcome) {
  const uint8_t *at = outcome->result.records, *end = at + outcome->result.size;
  while (at < end) {
    const struct record_frame *frame = (const struct record_frame *)at;
    char *kept = frame->kind == RECORD_TEXT ? outcome->text : frame->kind == RECORD_FINDING ? outcome->finding : NULL;
    if (frame->kind != RECORD_BOUND) outcome->call = frame->kind;
    at += sizeof *frame;
    for (uint32_t i = 0; i < frame->fields; i++) {
      uint64_t size = *(const uint64_t *)at;
      if (kept && i == 1 && size < sizeof outcome->text) memcpy(kept, at + sizeof size, size);
      at += sizeof size + (size + 7) / 8 * 8;
    }
  }
}

static enum worker_status await(struct worker *worker, __typeof__(worker_finish) *end, struct step_result *result) {
  enum worker_status status = WORKER_BUSY;
  for (int i = 0; i < PATIENCE && status == WORKER_BUSY; i++) status = end(worker, WAIT_MILLISECONDS, result);
  return status;
}

static struct outcome finish(struct worker *worker) {
  struct outcome outcome = {0};
  enum worker_status status = await(worker, worker_finish, &outcome.result);
  if (status == WORKER_FAILED) fail_msg("%s", worker_failure(worker));
  assert_int_equal(status, WORKER_DONE);
  read_records(&outcome);
  return outcome;
}

static struct worker *launch_with(const char *executable, struct rules rules, struct branch_log branches) {
  char *error;
  struct worker *worker = worker_start(&(struct launch){.prefix = PREFIX,
                                                        .executable = executable,
                                                        .arguments = (char *[]){NULL},
                                                        .redzone_size = 16,
                                                        .self_check = true,
                                                        .rules = rules,
                                                        .branches = branches},
                                       &error);
  assert_non_null(worker);
  return worker;
}

static struct worker *launch(const char *executable) {
  return launch_with(executable, rules_of_edition(LATEST_EDITION), (struct branch_log){BRANCHES_IGNORE, -1});
}

static struct outcome start_rank(struct worker **worker, int rank) {
  struct outcome boot = finish(*worker);
  assert_int_equal(boot.call, RECORD_START);
  worker_begin(*worker, boot.result.snapshot,
               &(struct iovec){&(struct start_reply){rank, 2}, sizeof(struct start_reply)}, 1);
  return finish(*worker);
}

static struct outcome start(struct worker **worker, int rank) {
  *worker = launch(GUEST_PROGRAM);
  return start_rank(worker, rank);
}

// Each command is two letters, and takes a step.
static struct outcome run(struct worker *worker, struct outcome from, const char *commands) {
  for (; *commands; commands += 2) {
    worker_begin(worker, from.result.snapshot, &(struct iovec){(char *)commands, 2}, 1);
    from = finish(worker);
  }
  return from;
}

static bool same_state(struct outcome left, struct outcome right) {
  return !memcmp(left.result.hash, right.result.hash, sizeof left.result.hash);
}

static void restores_any_snapshot(void **state) {
  (void)state;
  struct worker *worker;
  struct outcome first = start(&worker, 1), three = run(worker, first, "+3s1");
  assert_string_equal(run(worker, three, "+4s2p.").text, "rank 1: 7 202020202020202");
  assert_string_equal(run(worker, first, "p.").text, "rank 1: 0 0");
  worker_release(worker, first.result.snapshot);
  assert_string_equal(run(worker, three, "p.").text, "rank 1: 3 101010101010101");
  worker_stop(worker);
}

static void merges_equal_states_in_all_workers(void **state) {
  (void)state;
  struct worker *one, *other;
  struct outcome first = start(&one, 0), others_first = start(&other, 0), five = run(one, first, "+2+3p.");
  assert_true(same_state(five, run(one, first, "+4p.+1p.")));
  assert_true(same_state(five, run(other, others_first, "s1+5s0p.")));
  assert_false(same_state(five, run(one, first, "+2+4p.")));
  worker_stop(one);
  worker_stop(other);
}

static bool append(struct worker *worker, struct outcome from, const char *command, uint64_t most_work) {
  return worker_append(worker, from.result.snapshot, &(struct iovec){(char *)command, 2}, 1, most_work);
}

static void runs_a_batch_as_it_would_each_step(void **state) {
  (void)state;
  struct worker *worker;
  struct outcome first = start(&worker, 1), three = run(worker, first, "+3"), batch[BATCH_STEPS] = {0};
  const char *commands[] = {"+4", "p.", "..", "e3", "s2"};
  enum { COMMANDS = sizeof commands / sizeof *commands };
  worker_begin(worker, first.result.snapshot, &(struct iovec){(char *)commands[0], 2}, 1);
  for (int i = 1; i < BATCH_STEPS; i++)
    assert_true(append(worker, i % 2 ? three : first, commands[i % COMMANDS], 1 << 18));
  for (int i = 0; i < BATCH_STEPS; i++) assert_int_equal(await(worker, worker_finish, &batch[i].result), WORKER_DONE);
  for (int i = 0; i < BATCH_STEPS; i++) read_records(&batch[i]);
  for (int i = 0; i < BATCH_STEPS; i++) {
    assert_int_equal(batch[i].result.is_cut, *commands[i % COMMANDS] == '.');
    if (batch[i].result.is_cut) continue;
    struct outcome alone = run(worker, i % 2 ? three : first, commands[i % COMMANDS]);
    assert_true(same_state(alone, batch[i]) && alone.call == batch[i].call);
    assert_string_equal(alone.text, batch[i].text);
  }
  worker_stop(worker);
}

static void survives_the_end_of_a_rank(void **state) {
  (void)state;
  struct worker *worker;
  struct outcome first = start(&worker, 0);
  assert_int_equal(run(worker, first, "+1e0").call, RECORD_EXIT);
  assert_non_null(strstr(run(worker, first, "e3").finding, "status 3"));
  assert_non_null(strstr(run(worker, first, "a.").finding, "abort"));
  struct outcome crashed = run(worker, first, "n4");
  assert_non_null(strstr(crashed.finding, "null pointer"));
  assert_int_equal(crashed.call, RECORD_DEAD);
  assert_int_equal(crashed.result.snapshot, NO_SNAPSHOT);
  worker_begin(worker, first.result.snapshot, &(struct iovec){"..", 2}, 1);
  worker_interrupt(worker);
  assert_int_equal(finish(worker).call, RECORD_UNDECIDED);
  assert_string_equal(run(worker, first, "p.").text, "rank 0: 0 0");
  worker_stop(worker);
}

static void says_why_it_failed(void **state) {
  (void)state;
  struct step_result result;
  struct worker *worker = launch("/no/such/program");
  assert_int_equal(await(worker, worker_finish, &result), WORKER_FAILED);
  assert_non_null(strstr(worker_failure(worker), "/no/such/program"));
  assert_false(worker_was_killed(worker));
  worker_stop(worker);
  start(&worker, 0);
  kill(worker_pid(worker), SIGKILL);
  assert_int_equal(await(worker, worker_finish, &result), WORKER_FAILED);
  assert_true(worker_was_killed(worker));
  worker_stop(worker);
}

static char broken_file[256];

void __assert_fail(const char *condition, const char *file, unsigned line, const char *function) {
  (void)function;
  snprintf(broken_file, sizeof broken_file, "%s", file);
  mock_assert(0, condition, file, (int)line);
  abort();
}

static void passes_a_failed_assertion_on_with_its_place(void **state) {
  (void)state;
  struct worker *worker;
  struct outcome first = start(&worker, 0), second = run(worker, first, "+1");
  worker_release(worker, first.result.snapshot);
  worker_release(worker, first.result.snapshot);
  expect_assert_failure(run(worker, second, "+1"));
  assert_string_equal(broken_file, "valgrind-tool/snapshot/snapshots.c");
  worker_stop(worker);
}

static void starts_a_rank_under_the_rules_of_its_reply(void **state) {
  (void)state;
  struct worker *worker = launch(GUEST_PROGRAM);
  struct outcome boot = finish(worker), ranks[3];
  struct rules contrary = rules_of_edition(LATEST_EDITION);
  contrary.fill = 0, contrary.clock_skew = 1000000, contrary.clock_drift = 9;
  for (int i = 0; i < 3; i++) {
    struct iovec reply[] = {{&(struct start_reply){i % 2, 2}, sizeof(struct start_reply)},
                            {&contrary, sizeof contrary}};
    worker_begin(worker, boot.result.snapshot, reply, i < 2 ? 2 : 1);
    ranks[i] = finish(worker);
  }
  assert_string_equal(run(worker, ranks[0], "w.").text, "rule 0, heap 0, stack 0, clock 2001000");
  assert_string_equal(run(worker, ranks[2], "w.").text, "rule f5, heap f5, stack f5, clock 1000");
  assert_string_equal(run(worker, ranks[1], "w.").text, "rule 0, heap 0, stack 0, clock 10000");
  worker_stop(worker);
}

static void counts_the_owners_of_each_byte_and_leaves_no_trace(void **state) {
  (void)state;
  struct worker *worker;
  struct outcome first = start(&worker, 0), shuffled = run(worker, first, "c.");
  assert_string_equal(shuffled.text, "0 wrong");
  assert_true(same_state(run(worker, shuffled, "p."), run(worker, first, "p.")));
  worker_stop(worker);
}

static struct outcome watch_branches(struct branch_log log, uint64_t fill, const char *commands) {
  struct rules rules = rules_of_edition(LATEST_EDITION);
  rules.fill = fill;
  struct worker *worker = launch_with(GUEST_PROGRAM, rules, log);
  struct outcome last = run(worker, start_rank(&worker, 1), commands);
  worker_stop(worker);
  return last;
}

static void finds_the_first_branch_on_never_written_memory(void **state) {
  (void)state;
  int file = memfd_create("branches", MFD_CLOEXEC);
  struct branch_log comparing = {BRANCHES_COMPARE, file};
  assert_int_equal(watch_branches((struct branch_log){BRANCHES_KEEP, file}, 0, "b.+3b.").call, RECORD_WAIT);
  assert_int_equal(watch_branches(comparing, 0xf5, "b.+3").call, RECORD_WAIT);
  assert_non_null(strstr(watch_branches(comparing, 0xf5, "b.+3b.").finding, "never written"));
  assert_int_equal(watch_branches(comparing, 0, "b.+3b.b.").call, RECORD_WAIT);
  close(file);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(restores_any_snapshot),
                                     cmocka_unit_test(merges_equal_states_in_all_workers),
                                     cmocka_unit_test(runs_a_batch_as_it_would_each_step),
                                     cmocka_unit_test(survives_the_end_of_a_rank),
                                     cmocka_unit_test(says_why_it_failed),
                                     cmocka_unit_test(finds_the_first_branch_on_never_written_memory),
                                     cmocka_unit_test(counts_the_owners_of_each_byte_and_leaves_no_trace),
                                     cmocka_unit_test(passes_a_failed_assertion_on_with_its_place),
                                     cmocka_unit_test(starts_a_rank_under_the_rules_of_its_reply)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
