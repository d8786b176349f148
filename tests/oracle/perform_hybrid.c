// A script's threads, and the window that its ranks share.
#include <pthread.h>
#include <semaphore.h>
#include <stdio.h>

#include "perform.h"

static pthread_t thread;
static struct machine helper;
static char text[LONGEST_TEXT];
static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static sem_t semaphore;
static int flag, tickets;

void open_shared(struct machine *machine) {
  MPI_Aint size = machine->rank ? 0 : sizeof *machine->shared;
  MPI_Win_allocate_shared(size, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &machine->shared, &machine->shared_window);
  MPI_Win_shared_query(machine->shared_window, 0, &size, &(int){0}, &machine->shared);
  if (!machine->rank) *machine->shared = (struct shared_memory){0};
  MPI_Win_fence(0, machine->shared_window);
}

static void perform_atomic(struct machine *machine, const char *kind, int *cell, int value) {
  if (is(kind, "get")) machine->seen = __atomic_load_n(cell, __ATOMIC_ACQUIRE);
  if (is(kind, "set")) __atomic_store_n(cell, value, __ATOMIC_RELEASE);
  if (is(kind, "add")) machine->seen = __atomic_fetch_add(cell, value, __ATOMIC_SEQ_CST);
  if (is(kind, "spin"))
    while (!(machine->seen = *(volatile int *)cell)) continue;
  if (is(kind, "grab"))
    while ((machine->seen = __atomic_exchange_n(cell, value, __ATOMIC_ACQUIRE))) continue;
}

static void perform_shared(struct machine *machine, const struct instruction *call) {
  const char *kind = call->kind;
  if (is(kind, "load"))
    machine->seen = machine->shared->plain[call->cell];
  else if (is(kind, "store"))
    machine->shared->plain[call->cell] = call->values[0];
  else if (is(kind, "sync"))
    MPI_Win_sync(machine->shared_window);
  else if (is(kind, "lock"))
    MPI_Win_lock(MPI_LOCK_EXCLUSIVE, 0, 0, machine->shared_window);
  else if (is(kind, "unlock"))
    MPI_Win_unlock(0, machine->shared_window);
  else if (!is(kind, "fence"))
    perform_atomic(machine, kind, &machine->shared->atomic[call->cell], call->values[0]);
  else if (!MPI_Win_fence(0, machine->shared_window))
    machine->seen = 2; // as after a barrier
}

static void *help(void *first) {
  perform_code(&helper, first);
  return NULL;
}

static void spawn(const struct machine *machine, const struct instruction *first) {
  helper = *machine;
  helper.text = text;
  sem_init(&semaphore, 0, 0);
  pthread_create(&thread, NULL, help, (void *)first);
}

bool perform_hybrid(struct machine *machine, const struct instruction *call) {
  const char *name = call->name;
  bool spins = is(call->kind, "flag");
  if (is(name, "shared"))
    perform_shared(machine, call);
  else if (is(name, "spawn"))
    spawn(machine, call + call->jump);
  else if (is(name, "join"))
    printf("%s", pthread_join(thread, NULL) ? "" : text);
  else if (is(name, "acquire") || is(name, "release"))
    (is(name, "acquire") ? pthread_mutex_lock : pthread_mutex_unlock)(&mutex);
  else if (is(name, "ticket"))
    machine->seen = __atomic_add_fetch(&tickets, 1, __ATOMIC_SEQ_CST);
  else if (!is(name, "signal") && !is(name, "await"))
    return false;
  else if (!spins)
    (is(name, "signal") ? sem_post : sem_wait)(&semaphore);
  else if (is(name, "signal"))
    __atomic_store_n(&flag, 1, __ATOMIC_RELEASE);
  else
    while (!__atomic_load_n(&flag, __ATOMIC_ACQUIRE)) continue;
  return true;
}
