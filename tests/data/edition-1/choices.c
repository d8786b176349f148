// One scenario for each kind of choice. Each prints what its rank saw, and fails on one schedule alone, which is not
// the first that the search takes. The stored executable was built from this text: a change needs new reports.
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/time.h>
#include <sys/times.h>
#include <time.h>
#include <unistd.h>

#define WORLD MPI_COMM_WORLD
#define IGNORE MPI_STATUS_IGNORE

static int rank, size, history;

static void see(int digit) {
  printf("%d ", digit);
  history = 10 * history + digit;
}

static void fail_on(int wanted) {
  if (history == wanted) abort();
}

static void send(int to, int tag) {
  MPI_Send(&rank, 1, MPI_INT, to, tag, WORLD);
}

static int receive(int from, int tag) {
  int value;
  MPI_Recv(&value, 1, MPI_INT, from, tag, WORLD, IGNORE);
  return value;
}

// Rank 0 sees rank 1 before rank 2 only if rank 1's last call has returned without waiting for rank 2.
static void race_to_rank_0(void) {
  if (rank == 1) send(0, 9);
  if (rank == 2) MPI_Ssend(&rank, 1, MPI_INT, 0, 9, WORLD);
  for (int i = 0; rank == 0 && i < 2; i++) see(receive(MPI_ANY_SOURCE, 9));
  fail_on(12);
}

static MPI_Win window(void) {
  static int cell;
  MPI_Win made;
  MPI_Win_create(&cell, sizeof cell, sizeof cell, MPI_INFO_NULL, WORLD, &made);
  return made;
}

static void wildcard(void) {
  if (rank) send(0, 0);
  for (int i = 1; !rank && i < size; i++) see(receive(MPI_ANY_SOURCE, 0));
  fail_on(231);
}

static void probe(void) {
  if (rank) send(0, 0);
  for (int i = 1; !rank && i < size; i++) {
    MPI_Status status;
    MPI_Probe(MPI_ANY_SOURCE, 0, WORLD, &status);
    see(receive(status.MPI_SOURCE, 0));
  }
  fail_on(312);
}

static void buffering(void) {
  if (rank == 1) send(2, 0);
  race_to_rank_0();
  if (rank == 2) receive(1, 0);
}

static void early_collective(void) {
  int value = 0;
  if (rank == 2) send(0, 0);
  if (rank == 0) see(receive(MPI_ANY_SOURCE, 0));
  fail_on(1);
  MPI_Bcast(&value, 1, MPI_INT, 1, WORLD);
  if (rank == 1) send(0, 0);
  if (rank == 0) receive(MPI_ANY_SOURCE, 0);
}

static void post_three(int *values, MPI_Request *requests) {
  for (int i = 0; i < 3; i++) MPI_Irecv(&values[i], 1, MPI_INT, i + 1, 0, WORLD, &requests[i]);
}

static void waitany(void) {
  int values[3], index;
  MPI_Request requests[3];
  if (rank) return send(0, 0);
  post_three(values, requests);
  for (int i = 0; i < 3; i++) {
    MPI_Waitany(3, requests, &index, IGNORE);
    see(values[index]);
  }
  fail_on(231);
}

static void waitsome(void) {
  int values[3], indices[3], count;
  MPI_Request requests[3];
  if (rank) return send(0, 0);
  post_three(values, requests);
  for (int left = 3; left; left -= count) {
    MPI_Waitsome(3, requests, &count, indices, MPI_STATUSES_IGNORE);
    for (int i = 0; i < count; i++) see(values[indices[i]]);
    see(0);
  }
  fail_on(13020);
}

static void polls(void) {
  int value, flag = 0;
  MPI_Request request;
  if (rank) return send(0, 0);
  MPI_Irecv(&value, 1, MPI_INT, 1, 0, WORLD, &request);
  MPI_Test(&request, &flag, IGNORE);
  see(1 + flag);
  MPI_Iprobe(2, 0, WORLD, &flag, IGNORE);
  see(1 + flag);
  MPI_Iprobe(2, 0, WORLD, &flag, IGNORE);
  see(1 + flag);
  MPI_Wait(&request, IGNORE);
  receive(2, 0);
  fail_on(112);
}

// A loop that changes nothing, so the rank is parked and takes a detour to its yes.
static void parked(void) {
  if (rank) return send(0, 0);
  for (int left = 2, flag; left;) {
    MPI_Iprobe(1, 0, WORLD, &flag, IGNORE);
    if (flag) see(receive(1, 0)), left--;
    MPI_Iprobe(2, 0, WORLD, &flag, IGNORE);
    if (flag) see(receive(2, 0)), left--;
  }
  fail_on(21);
}

// Nothing else can happen, so the polls go on and the clock jumps.
static void idle(void) {
  int flag, polled = 0;
  for (double start = MPI_Wtime(); MPI_Wtime() - start < 5; polled++) MPI_Iprobe(0, 0, WORLD, &flag, IGNORE);
  printf("%d %.6f ", polled, MPI_Wtime());
  abort();
}

static void cancel(void) {
  if (rank) return send(0, 0);
  for (int from = 1; from < size; from++) {
    int value, cancelled;
    MPI_Request request;
    MPI_Status status;
    MPI_Irecv(&value, 1, MPI_INT, from, 0, WORLD, &request);
    MPI_Cancel(&request);
    MPI_Wait(&request, &status);
    MPI_Test_cancelled(&status, &cancelled);
    see(1 + cancelled);
    if (cancelled) receive(from, 0);
  }
  fail_on(212);
}

static void gather_turns(int turn) {
  int turns[4];
  MPI_Gather(&turn, 1, MPI_INT, turns, 1, MPI_INT, 0, WORLD);
  for (int i = 0; !rank && i < size; i++) see(1 + turns[i]);
  fail_on(312);
}

static void locks(void) {
  MPI_Win win = window();
  int turn, next;
  MPI_Win_lock(MPI_LOCK_EXCLUSIVE, 0, 0, win);
  MPI_Get(&turn, 1, MPI_INT, 0, 0, 1, MPI_INT, win);
  MPI_Win_flush(0, win);
  next = turn + 1;
  MPI_Put(&next, 1, MPI_INT, 0, 0, 1, MPI_INT, win);
  MPI_Win_unlock(0, win);
  MPI_Win_free(&win);
  gather_turns(turn);
}

static void atomics(void) {
  MPI_Win win = window();
  int turn, one = 1;
  MPI_Win_lock_all(0, win);
  MPI_Fetch_and_op(&one, &turn, MPI_INT, 0, 0, MPI_SUM, win);
  MPI_Win_unlock_all(win);
  MPI_Win_free(&win);
  gather_turns(turn);
}

// Rank 2 holds the lock until after the race.
static void past_a_lock(int puts) {
  MPI_Win win = window();
  if (rank == 2) MPI_Win_lock(MPI_LOCK_EXCLUSIVE, 2, 0, win);
  MPI_Barrier(WORLD);
  if (rank == 1) MPI_Win_lock(MPI_LOCK_EXCLUSIVE, 2, 0, win);
  if (rank == 1 && puts) {
    MPI_Put(&rank, 1, MPI_INT, 2, 0, 1, MPI_INT, win);
    MPI_Win_flush_local(2, win);
  }
  race_to_rank_0();
  if (rank) MPI_Win_unlock(2, win);
  MPI_Win_free(&win);
}

static void early_lock(void) {
  past_a_lock(0);
}

static void early_put(void) {
  past_a_lock(1);
}

static void early_start(void) {
  MPI_Win win = window();
  MPI_Group all, peer;
  MPI_Comm_group(WORLD, &all);
  MPI_Group_incl(all, 1, (int[]){rank ? 3 - rank : 0}, &peer);
  if (rank == 1) MPI_Win_start(peer, 0, win);
  race_to_rank_0();
  if (rank == 1) MPI_Win_complete(win);
  if (rank == 2) MPI_Win_post(peer, 0, win), MPI_Win_wait(win);
  MPI_Group_free(&peer);
  MPI_Group_free(&all);
  MPI_Win_free(&win);
}

// Lessons: a late sender, a ready send, and a message that leaves some of its buffer as it was.
static void lessons(void) {
  int values[64] = {[63] = 7};
  MPI_Request request;
  if (rank == 2) MPI_Irecv(values, 1, MPI_INT, 3, 1, WORLD, &request);
  MPI_Barrier(WORLD);
  if (rank == 3) MPI_Rsend(&rank, 1, MPI_INT, 2, 1, WORLD);
  if (rank == 2) MPI_Wait(&request, IGNORE), receive(MPI_ANY_SOURCE, 2);
  if (rank == 1) send(2, 2);
  if (rank) return send(0, 0);
  for (int i = 1; i < size; i++) {
    MPI_Recv(values, 64, MPI_INT, MPI_ANY_SOURCE, 0, WORLD, IGNORE);
    see(values[0]);
  }
  see(values[63]);
  fail_on(2317);
}

static void deadlock(void) {
  if (rank) return send(0, 0);
  see(receive(MPI_ANY_SOURCE, 0));
  see(receive(2, 0));
}

static void livelock(void) {
  if (rank) return (void)MPI_Bsend(&rank, 1, MPI_INT, 0, 0, WORLD);
  see(receive(MPI_ANY_SOURCE, 0));
  for (int flag = 0; !flag;) MPI_Iprobe(2, 0, WORLD, &flag, IGNORE);
  receive(2, 0);
}

static void barriers(int count) {
  for (int i = 0; i < count; i++) MPI_Barrier(WORLD);
}

static void warn_after(int before, int after) {
  barriers(before);
  if (rank) send(0, 0);
  for (int i = 1; !rank && i < size; i++) see(receive(MPI_ANY_SOURCE, 0));
  barriers(after);
  if (rank == 1) send(0, 1);
  if (!rank)
    MPI_Recv(&after, history == 21 ? sizeof after : 1, history == 21 ? MPI_BYTE : MPI_INT, 1, 1, WORLD, IGNORE);
}

static void warning(void) {
  warn_after(0, 0);
}

// The choices lie in the part of the trace that is left out.
static void cut_trace(void) {
  warn_after(20, 500);
}

static void world(void) {
  unsigned drawn[2];
  char host[64];
  struct timeval day;
  struct tms used;
  double before = MPI_Wtime();
  for (volatile int i = 0; i < 3000000;) i++;
  usleep(1500);
  gettimeofday(&day, NULL);
  getentropy(drawn, sizeof *drawn);
  fread(drawn + 1, sizeof *drawn, 1, fopen("/dev/urandom", "r"));
  gethostname(host, sizeof host);
  times(&used);
  MPI_Barrier(WORLD);
  printf("%.6f %.6f %ld.%06ld %ld ", before, MPI_Wtime(), day.tv_sec, day.tv_usec, clock());
  printf("%u %u %s %d %x ", drawn[0], drawn[1], host, getpid(), *(unsigned *)malloc(sizeof(unsigned)));
  if (rank == 1) abort();
}

static void file(void) {
  char line[32];
  if (rank) send(0, 0);
  if (rank == 0) {
    FILE *note = fopen("note", "w");
    for (int i = 1; i < size; i++) fprintf(note, "%d", receive(MPI_ANY_SOURCE, 0));
    fclose(note);
  }
  MPI_Barrier(WORLD);
  if (rank != 1) return;
  struct stat status;
  stat("note", &status);
  printf("%s ", fgets(line, sizeof line, fopen("input", "r")));
  see((int)status.st_size);
  see(atoi(fgets(line, sizeof line, fopen("note", "r"))));
  fail_on(41);
}

#define SCENARIO(name)                                                                                                 \
  { #name, name }

int main(int argc, char **argv) {
  static const struct {
    const char *name;
    void (*run)(void);
  } scenarios[] = {SCENARIO(wildcard),   SCENARIO(probe),     SCENARIO(buffering),   SCENARIO(early_collective),
                   SCENARIO(waitany),    SCENARIO(waitsome),  SCENARIO(polls),       SCENARIO(parked),
                   SCENARIO(idle),       SCENARIO(cancel),    SCENARIO(locks),       SCENARIO(atomics),
                   SCENARIO(early_lock), SCENARIO(early_put), SCENARIO(early_start), SCENARIO(lessons),
                   SCENARIO(deadlock),   SCENARIO(livelock),  SCENARIO(warning),     SCENARIO(cut_trace),
                   SCENARIO(world),      SCENARIO(file)};
  static char pool[MPI_BSEND_OVERHEAD + 64];
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(WORLD, &rank);
  MPI_Comm_size(WORLD, &size);
  MPI_Buffer_attach(pool, sizeof pool);
  for (size_t i = 0; i < sizeof scenarios / sizeof *scenarios; i++)
    if (!strcmp(argv[1], scenarios[i].name)) scenarios[i].run();
  MPI_Finalize();
}
