// What one rank can do with itself. tests/test_standalone.py runs this natively too.
// check: -p=1 -- messages => ok
// check: -p=1 -- requests => ok
// check: -p=1 -- buffered => ok
// check: -p=1 -- collectives => ok
// check: -p=1 -- windows => ok
// check: -p=1 -- truncation => warn:mpi/message-truncated
#include <assert.h>
#include <mpi.h>
#include <string.h>

#define WORLD MPI_COMM_WORLD

static void messages(void) {
  int sent[3] = {1, 2, 3}, got[6] = {0}, count, flag;
  MPI_Request requests[3];
  MPI_Status status;
  MPI_Isend(&sent[0], 1, MPI_INT, 0, 7, WORLD, &requests[0]);
  MPI_Issend(&sent[1], 2, MPI_INT, 0, 8, WORLD, &requests[1]);
  MPI_Isend(&sent[2], 1, MPI_INT, 0, 7, MPI_COMM_SELF, &requests[2]);
  MPI_Test(&requests[1], &flag, MPI_STATUS_IGNORE);
  assert(!flag);
  MPI_Probe(MPI_ANY_SOURCE, 8, WORLD, &status);
  MPI_Get_count(&status, MPI_INT, &count);
  assert(count == 2 && status.MPI_SOURCE == 0);
  MPI_Recv(got, 1, MPI_INT, 0, MPI_ANY_TAG, MPI_COMM_SELF, &status);
  assert(got[0] == 3 && status.MPI_TAG == 7);
  MPI_Message message;
  MPI_Mprobe(0, MPI_ANY_TAG, WORLD, &message, MPI_STATUS_IGNORE);
  MPI_Datatype every_other;
  MPI_Type_vector(3, 1, 2, MPI_INT, &every_other);
  MPI_Type_commit(&every_other);
  MPI_Recv(got, 1, every_other, 0, MPI_ANY_TAG, WORLD, &status);
  MPI_Mrecv(&got[1], 1, MPI_INT, &message, MPI_STATUS_IGNORE);
  assert(!memcmp(got, (int[]){2, 1, 3, 0, 0, 0}, sizeof got) && status.MPI_TAG == 8);
  MPI_Waitall(3, requests, MPI_STATUSES_IGNORE);
  MPI_Type_free(&every_other);

  char packed[16];
  int position = 0;
  MPI_Sendrecv(sent, 3, MPI_INT, 0, 0, packed, sizeof packed, MPI_PACKED, 0, 0, WORLD, MPI_STATUS_IGNORE);
  MPI_Unpack(packed, sizeof packed, &position, got, 3, MPI_INT, WORLD);
  assert(!memcmp(got, sent, sizeof sent));
}

static void requests(void) {
  static int sent[2] = {5, 6}, got[2], freed;
  int index, flag;
  MPI_Request pair[2], other;
  MPI_Status status;
  MPI_Irecv(&got[0], 1, MPI_INT, 0, 1, WORLD, &pair[0]);
  MPI_Irecv(&got[1], 1, MPI_INT, 0, 2, WORLD, &pair[1]);
  MPI_Rsend(&sent[1], 1, MPI_INT, 0, 2, WORLD);
  MPI_Waitany(2, pair, &index, MPI_STATUS_IGNORE);
  assert(index == 1 && got[1] == 6);
  MPI_Cancel(&pair[0]);
  MPI_Wait(&pair[0], &status);
  MPI_Test_cancelled(&status, &flag);
  assert(flag);

  MPI_Irecv(&freed, 1, MPI_INT, 0, 3, WORLD, &other);
  MPI_Request_free(&other);
  MPI_Ssend(&sent[0], 1, MPI_INT, 0, 3, WORLD);
  MPI_Sendrecv(&sent[0], 1, MPI_INT, 0, 3, got, 1, MPI_INT, 0, 3, WORLD, MPI_STATUS_IGNORE);
  assert(freed == 5);
  MPI_Isend(&sent[1], 1, MPI_INT, 0, 4, WORLD, &other);
  MPI_Request_free(&other);
  MPI_Recv(got, 1, MPI_INT, 0, 4, WORLD, MPI_STATUS_IGNORE);
  assert(got[0] == 6);

  MPI_Psend_init(sent, 2, 1, MPI_INT, 0, 0, WORLD, MPI_INFO_NULL, &pair[0]);
  MPI_Precv_init(got, 1, 2, MPI_INT, 0, 0, WORLD, MPI_INFO_NULL, &pair[1]);
  for (int round = 0; round < 2; round++) {
    sent[0] = round;
    MPI_Startall(2, pair);
    MPI_Pready_range(0, 1, pair[0]);
    MPI_Waitall(2, pair, MPI_STATUSES_IGNORE);
    assert(got[0] == round && got[1] == 6);
  }
  MPI_Request_free(&pair[0]);
  MPI_Request_free(&pair[1]);
}

static void buffered(void) {
  static char pool[sizeof(int) + MPI_BSEND_OVERHEAD];
  MPI_Buffer_attach(pool, sizeof pool);
  for (int round = 0, got; round < 3; round++) {
    MPI_Bsend(&round, 1, MPI_INT, 0, 0, WORLD);
    MPI_Recv(&got, 1, MPI_INT, 0, 0, WORLD, MPI_STATUS_IGNORE);
    assert(got == round);
  }
  void *address;
  int size;
  MPI_Buffer_detach(&address, &size);
}

static void collectives(void) {
  int sent[2] = {4, 9}, got[3] = {0};
  MPI_Allreduce(sent, got, 2, MPI_INT, MPI_SUM, WORLD);
  assert(got[0] == 4 && got[1] == 9);
  MPI_Gatherv(sent, 1, MPI_INT, got, (int[]){1}, (int[]){2}, MPI_INT, 0, WORLD);
  assert(got[2] == 4);
  MPI_Exscan(&sent[1], got, 1, MPI_INT, MPI_MAX, WORLD);
  MPI_Comm split, ring;
  MPI_Comm_split(WORLD, 3, 0, &split);
  MPI_Cart_create(split, 1, (int[]){1}, (int[]){1}, 0, &ring);
  MPI_Request request;
  MPI_Ineighbor_alltoall(sent, 1, MPI_INT, got, 1, MPI_INT, ring, &request);
  MPI_Barrier(ring);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  assert(got[0] == 9 && got[1] == 4);
  MPI_Comm_free(&ring);
  MPI_Comm_free(&split);
}

static void windows(void) {
  static int memory[3] = {10, 20, 30};
  int one = 1, found = 0, done;
  MPI_Win window;
  MPI_Win_create(memory, sizeof memory, sizeof(int), MPI_INFO_NULL, WORLD, &window);
  MPI_Win_fence(0, window);
  MPI_Put(&one, 1, MPI_INT, 0, 0, 1, MPI_INT, window);
  MPI_Accumulate(&one, 1, MPI_INT, 0, 1, 1, MPI_INT, MPI_SUM, window);
  MPI_Get(&found, 1, MPI_INT, 0, 2, 1, MPI_INT, window);
  MPI_Win_fence(MPI_MODE_NOSUCCEED, window);
  assert(memory[0] == 1 && memory[1] == 21 && found == 30);

  int wrong = 0, right = 30;
  MPI_Win_lock(MPI_LOCK_EXCLUSIVE, 0, 0, window);
  MPI_Compare_and_swap(&one, &wrong, &found, MPI_INT, 0, 2, window);
  MPI_Win_flush(0, window);
  assert(found == 30 && memory[2] == 30);
  MPI_Compare_and_swap(&one, &right, &found, MPI_INT, 0, 2, window);
  MPI_Win_unlock(0, window);
  assert(found == 30 && memory[2] == 1);

  MPI_Group group;
  MPI_Win_get_group(window, &group);
  MPI_Win_post(group, 0, window);
  MPI_Win_start(group, 0, window);
  MPI_Fetch_and_op(&right, &found, MPI_INT, 0, 1, MPI_SUM, window);
  MPI_Win_test(window, &done);
  assert(!done);
  MPI_Win_complete(window);
  MPI_Win_wait(window);
  assert(found == 21 && memory[1] == 51);
  MPI_Group_free(&group);
  MPI_Win_free(&window);

  MPI_Win_create_dynamic(MPI_INFO_NULL, WORLD, &window);
  MPI_Win_attach(window, memory, sizeof memory);
  MPI_Win_lock_all(0, window);
  MPI_Put(&right, 1, MPI_INT, 0, (MPI_Aint)memory, 1, MPI_INT, window);
  MPI_Win_unlock_all(window);
  MPI_Win_detach(window, memory);
  MPI_Win_free(&window);
  assert(memory[0] == 30);
}

static void truncation(void) {
  int sent[2] = {1, 2}, got = 0, class;
  MPI_Comm_set_errhandler(WORLD, MPI_ERRORS_RETURN);
  int code = MPI_Sendrecv(sent, 2, MPI_INT, 0, 0, &got, 1, MPI_INT, 0, 0, WORLD, MPI_STATUS_IGNORE); /* HERE */
  MPI_Error_class(code, &class);
  assert(class == MPI_ERR_TRUNCATE && got == 1);
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  if (!strcmp(argv[1], "messages")) messages();
  if (!strcmp(argv[1], "requests")) requests();
  if (!strcmp(argv[1], "buffered")) buffered();
  if (!strcmp(argv[1], "collectives")) collectives();
  if (!strcmp(argv[1], "windows")) windows();
  if (!strcmp(argv[1], "truncation")) truncation();
  MPI_Finalize();
  return 0;
}
