// What an optimiser lets a variable's slot hold, and objects that outlive the name by which a call knew them. None may
// raise an alarm.
// flags: -O2
// check: -p=2 => ok
#include <array>
#include <mpi.h>

static void share(const void *buffer, int count, MPI_Datatype type) {
  MPI_Bcast(const_cast<void *>(buffer), count, type, 0, MPI_COMM_WORLD);
}

static int largest(const int &value) {
  int result;
  MPI_Allreduce(&value, &result, 1, MPI_INT, MPI_MAX, MPI_COMM_WORLD);
  return result;
}

__attribute__((noinline)) static void share_temporaries(int rank) {
  double later;
  int few[2];
  largest(rank + 1);
  share(std::array<int, 16>{}.data(), 16, MPI_INT);
  later = few[0] = few[1] = 0;
  share(&later, 1, MPI_DOUBLE);
  share(few, 2, MPI_INT);
}

static inline void announce(int round) {
  MPI_Bcast(&round, 1, MPI_INT, 0, MPI_COMM_WORLD);
}

static inline void fetch(double *result, int round) {
  announce(round);
  announce(round + 1);
  MPI_Bcast(std::array<float, 2>{}.data(), 2, MPI_FLOAT, 0, MPI_COMM_WORLD);
  *result = round;
  MPI_Bcast(result, 1, MPI_DOUBLE, 0, MPI_COMM_WORLD);
}

__attribute__((noinline)) static void share_before_use(int round) {
  double result;
  fetch(&result, round);
}

__attribute__((noinline)) static void share_either(bool whole) {
  if (whole) {
    int integers[16] = {0};
    share(integers, 16, MPI_INT);
  } else {
    float reals[16] = {0};
    share(reals, 16, MPI_FLOAT);
  }
}

struct Pending {
  MPI_Request request = MPI_REQUEST_NULL;
  ~Pending() { MPI_Wait(&request, MPI_STATUS_IGNORE); }
};

struct Message {
  long value = 0;
  Message() = default;
  Message(const Message &) = default;
  ~Message() {}
};

static Message begin_message(MPI_Request *request) {
  Message message;
  MPI_Ibcast(&message.value, 1, MPI_LONG, 0, MPI_COMM_WORLD, request);
  return message;
}

__attribute__((noinline)) static void outlive_names(int rank) {
  MPI_Request request;
  if (rank < 2) {
    int value = 0;
    Pending pending;
    MPI_Ibcast(&value, 1, MPI_INT, 0, MPI_COMM_WORLD, &pending.request);
  }
  auto begin = [rank](MPI_Request *made) mutable { MPI_Ibcast(&rank, 1, MPI_INT, 0, MPI_COMM_WORLD, made); };
  begin(&request);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  Message message = begin_message(&request);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
}

int main(int argc, char **argv) {
  int rank;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  share_temporaries(rank);
  share_before_use(rank);
  share_either(argc == 1);
  share_either(argc != 1);
  outlive_names(rank);
  MPI_Finalize();
}
