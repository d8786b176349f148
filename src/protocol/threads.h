// The records of a rank that has threads. One thread runs at a time, and the tool chooses which until the order can
// matter. Then the step ends with a RECORD_SWITCH, and the model chooses. Thread 0 is the one that runs main.
#ifndef AISLINN_PROTOCOL_THREADS_H
#define AISLINN_PROTOCOL_THREADS_H

#include <stdint.h>

enum { MOST_THREADS = 256, NO_THREAD = UINT16_MAX };
enum { LATER_THREAD_IDS = 100000 }; // gettid gives a thread other than the first its number and this

// A sleep of so many nanoseconds counts as a time-out, since that is how a watchdog waits.
#define LONG_SLEEP 5000000000UL

enum thread_status {
  THREAD_RUNNABLE,
  THREAD_RESTING, // it has yielded, slept or spun, and can go on
  THREAD_TIMED,   // it waits for another thread, or for its time-out
  THREAD_BLOCKED, // it waits for another thread
  THREAD_IN_CALL, // it waits for a reply
};

// RECORD_THREAD: this head; its stack. Each step ends with one for every thread but the one that its reply will go to
// anyway, and those that OpenMP keeps idle.
struct thread_head {
  uint16_t number, status;
  uint16_t awaited; // the thread that it joins, or that holds its mutex; or NO_THREAD
  uint8_t joins;
  uint8_t is_preempted; // it rests wherever that happened to be
  uint32_t place;       // among the timed ones, by their deadlines
};

// What the model learns of places in the code, and the tool has to know. A place is a key (valgrind-tool/rank/keys.h).
enum topic {
  TOPIC_THREADS, // MPI is called amid the threads that start there, or in the phase of a team that begins there
  TOPIC_ATOMICS, // the instruction is an atomic access to a shared window
  TOPICS,
};

// RECORD_LESSON
struct lesson_head {
  uint32_t topic, key;
  uint64_t address; // on which the instruction spins
};

enum company {
  COMPANY_NONE,
  COMPANY_AT_WORK,
  COMPANY_SPARE, // only the thread's own OpenMP pool, which is idle, and has nothing that a new one would lack
};

// How an MPI call bears on the order of threads.
enum call_manner {
  MANNER_QUIET,   // no other thread can tell when it comes
  MANNER_WAITING, // it starts nothing
  MANNER_ACTING,
};

// Where the running thread may lose its turn, and where one gets it.
enum turn_point {
  TURN_ENTER, // an MPI call
  TURN_CALL,  // it waits for a reply
  TURN_LEAVE,
  TURN_START, // it has started a thread
  TURN_WAKE,  // it has woken some
  TURN_WAIT,
  TURN_REST,    // it yields or sleeps
  TURN_PREEMPT, // it has spun, or computed for long
  TURN_LOCK,    // it is about to take one
  TURN_END,
  TURN_RESUME,   // follows each of the above
  TURN_TIME_OUT, // this and the next tell of another thread, and are no points
  TURN_BIRTH,
};

// Where TURN_LOCK can be. None has more than three arguments.
#define LOCKING_FUNCTIONS(X)                                                                                           \
  X(pthread_mutex_lock)                                                                                                \
  X(GOMP_critical_start) X(GOMP_critical_name_start) X(omp_set_lock) X(omp_set_lock_) X(__kmpc_critical)

enum { CALLER_RANGE = 4096 }; // wherever its file is loaded

// RECORD_HANDOVER, which only a native replay needs.
struct handover {
  uint16_t point;
  union {
    uint16_t company;
    uint16_t caller; // for TURN_LOCK: the return address modulo CALLER_RANGE
  };
  uint32_t thread;
  uint64_t clock;
};

#endif
