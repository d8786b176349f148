// Sends are synchronous. So a relay that stops receiving holds its senders back, rather than filling the library's
// memory, and one whose sends are complete knows that nothing of its own is under way.
#include "relay/post.h"

#include <mpi.h>
#include <stdlib.h>
#include <string.h>

#include "protocol/packets.h"
#include "relay/failure.h"

enum { TAG_PACKET, TAG_NOTICE };
enum { MOST_SENDS = 256, RECEIVES = 32 };

struct post {
  MPI_Request *sends;
  void **sent; // the bytes of each send
  int *finished;
  MPI_Status *statuses;
  int send_count;

  // A ring. Receives match in the order in which they were posted, and are taken in that order.
  MPI_Request receives[RECEIVES];
  char received[RECEIVES][LARGEST_PACKET];
  int oldest;

  MPI_Request notice, barrier;
};

static void expect_packet(struct post *post, int i) {
  MPI_Irecv(post->received[i], LARGEST_PACKET, MPI_BYTE, MPI_ANY_SOURCE, TAG_PACKET, MPI_COMM_WORLD,
            &post->receives[i]);
}

static void expect_notice(struct post *post) {
  MPI_Irecv(NULL, 0, MPI_BYTE, MPI_ANY_SOURCE, TAG_NOTICE, MPI_COMM_WORLD, &post->notice);
}

struct post *post_open(int relays) {
  struct post *post = failure_allocate(1, sizeof *post);
  size_t room = MOST_SENDS + (size_t)relays;
  post->sends = failure_allocate(room, sizeof *post->sends);
  post->sent = failure_allocate(room, sizeof *post->sent);
  post->finished = failure_allocate(room, sizeof *post->finished);
  post->statuses = failure_allocate(room, sizeof *post->statuses);
  post->barrier = MPI_REQUEST_NULL;
  for (int i = 0; i < RECEIVES; i++) expect_packet(post, i);
  expect_notice(post);
  return post;
}

bool post_is_full(const struct post *post) {
  return post->send_count >= MOST_SENDS;
}

static void start_send(struct post *post, int to, int tag, void *bytes, size_t size) {
  post->sent[post->send_count] = bytes;
  MPI_Issend(bytes, (int)size, MPI_BYTE, to, tag, MPI_COMM_WORLD, &post->sends[post->send_count++]);
}

void post_send(struct post *post, int to, const void *packet, size_t size) {
  start_send(post, to, TAG_PACKET, memcpy(failure_allocate(1, size), packet, size), size);
}

void post_notify(struct post *post, int to) {
  start_send(post, to, TAG_NOTICE, NULL, 0);
}

bool post_finish_sends(struct post *post) {
  int count = 0, kept = 0;
  if (post->send_count) MPI_Testsome(post->send_count, post->sends, &count, post->finished, post->statuses);
  if (!count) return false;
  for (int i = 0; i < count; i++) free(post->sent[post->finished[i]]);
  for (int i = 0; i < post->send_count; i++) {
    if (post->sends[i] == MPI_REQUEST_NULL) continue;
    post->sends[kept] = post->sends[i];
    post->sent[kept++] = post->sent[i];
  }
  post->send_count = kept;
  return true;
}

static bool receive_one(struct post *post, struct inbox *inbox) {
  int arrived, size;
  MPI_Status status;
  MPI_Test(&post->receives[post->oldest], &arrived, &status);
  if (!arrived) return false;
  MPI_Get_count(&status, MPI_BYTE, &size);
  inbox_add(inbox, post->received[post->oldest], (size_t)size);
  expect_packet(post, post->oldest);
  post->oldest = (post->oldest + 1) % RECEIVES;
  return true;
}

bool post_receive(struct post *post, struct inbox *inbox) {
  int count = 0;
  while (count < MOST_SENDS && receive_one(post, inbox)) count++;
  return count;
}

bool post_take_notice(struct post *post) {
  int arrived;
  MPI_Test(&post->notice, &arrived, MPI_STATUS_IGNORE);
  if (arrived) expect_notice(post);
  return arrived;
}

// Each relay enters the barrier when all that it sent has been matched.
bool post_drain(struct post *post) {
  struct inbox discarded = {0};
  while (post_receive(post, &discarded) || post_take_notice(post)) inbox_clear(&discarded);
  post_finish_sends(post);
  if (post->send_count) return false;
  if (post->barrier == MPI_REQUEST_NULL) MPI_Ibarrier(MPI_COMM_WORLD, &post->barrier);
  int passed;
  MPI_Test(&post->barrier, &passed, MPI_STATUS_IGNORE);
  return passed;
}

static void cancel(MPI_Request *receive) {
  MPI_Cancel(receive);
  MPI_Wait(receive, MPI_STATUS_IGNORE);
}

void post_close(struct post *post) {
  for (int i = 0; i < RECEIVES; i++) cancel(&post->receives[i]);
  cancel(&post->notice);
  free(post->sends);
  free(post->sent);
  free(post->finished);
  free(post->statuses);
  free(post);
}
