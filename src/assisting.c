#include "assisting.h"

#include <fcntl.h>
#include <unistd.h>

#include "explorers/assistant/assistant.h"
#include "explorers/post/commission.h"

enum { NUMBER, COUNT, INBOX, FIRST_OUTBOX };

static bool open_links(struct links *links, int count, char **arguments) {
  int *numbers = alloc_zeroed((size_t)count + FIRST_OUTBOX, sizeof *numbers), outboxes = count - FIRST_OUTBOX;
  for (int i = 0; i < count; i++) numbers[i] = (int)strtol(arguments[i], NULL, 10);
  bool fits = numbers[NUMBER] > LEAD && numbers[NUMBER] < numbers[COUNT] && (!outboxes || outboxes == numbers[COUNT]);
  for (int i = INBOX; i < count; i++) fits = fits && !fcntl(numbers[i], F_SETFD, FD_CLOEXEC);
  if (fits)
    links_open(links, (uint32_t)numbers[NUMBER], (uint32_t)numbers[COUNT], numbers[INBOX],
               numbers + (outboxes ? FIRST_OUTBOX : INBOX), outboxes ? (size_t)outboxes : 1);
  free(numbers);
  return fits;
}

static void give_up(struct links *links, const char *cause) {
  char *reason = alloc_format("explorer %u could not start the program: %s", links->own, cause);
  assistant_give_up(links, reason);
  free(reason);
}

// The lead watches the time, and the memory of all on a machine together. Only the snapshots keep to a share of that.
static void serve(struct links *links, const struct commission *commission) {
  uint64_t cores = (uint64_t)sysconf(_SC_NPROCESSORS_ONLN), sharers = links->count < cores ? links->count : cores;
  struct watch watch = {.memory_limit = commission->memory_limit / sharers};
  struct store store;
  struct ranks ranks;
  watch_start(&watch);
  store_init(&store);
  bool has_booted = ranks_init(&ranks, &store, &commission->launch, &watch, commission->workers, commission->streams);
  watch.memory_limit = commission->memory_limit;
  if (has_booted)
    assistant_serve(links, &ranks);
  else
    give_up(links, ranks.pool.failure);
  ranks_free(&ranks);
  store_free(&store);
  watch_free(&watch);
}

int assisting_run(struct links *links, int count, char **arguments) {
  if (!open_links(links, count, arguments)) return EXIT_FAILURE;
  struct commission commission = {0};
  char *error = NULL;
  if (commission_receive(&commission, links, &error) && !error) serve(links, &commission);
  if (error) give_up(links, error);
  free(error);
  commission_free(&commission);
  links_close(links);
  return EXIT_SUCCESS;
}
