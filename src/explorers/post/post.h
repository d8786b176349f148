// The letters between explorers. They are collected, and go out together. Each belongs to a *stint*, which is one start
// of a divided search: the lead begins the next at any time, and what is then under way is dropped.
#ifndef AISLINN_EXPLORERS_POST_POST_H
#define AISLINN_EXPLORERS_POST_POST_H

#include "explorers/post/links.h"
#include "protocol/parcel.h"

// From the lead to an explorer, which may be the lead's own. Each but a briefing and a scout's begins with one word,
// its argument.
enum command {
  COMMAND_BRIEFING,  // begins a stint; nothing else is sent until all have answered with their status
  COMMAND_START,     // and make the root's edge, if the argument says so
  COMMAND_GIVE,      // some jobs to this explorer
  COMMAND_ROLL_CALL, // send a status with this number
  COMMAND_GATHER,    // send the nodes and edges; and all that a checkpoint needs, if the argument says so
  COMMAND_EXPAND,    // this state fully
  COMMAND_LIVELOCK,  // raise one in this state
  COMMAND_PAUSE,     // or go on, if the argument is 0
  COMMAND_HOLD_BACK, // likewise, but it doesn't count as idle meanwhile
  COMMAND_INHERIT,   // a checkpoint's names and twins
  COMMAND_WATCH,     // those twins
  COMMAND_RESUME,    // a job from the checkpoint; the argument is the command for its state, or a start
  COMMAND_GUIDE,     // a checkpoint's open work, before a start without its states
  COMMAND_SCOUT,     // in place of a briefing
  COMMAND_REST,      // in place of a briefing
};

// Between explorers. These are counted, so that the lead can tell when none is under way.
enum peer_letter {
  PEER_CLAIMS,
  PEER_GRANTS,
  PEER_JOBS,
  PEER_REFUSAL,
  PEER_SIGHTINGS,
  PEER_TWINS,
  PEER_KNOWLEDGE,
};

// To the lead.
enum tidings {
  TIDINGS_STATUS,
  TIDINGS_KNOWLEDGE,
  TIDINGS_FINDING,
  TIDINGS_SCHEDULE,
  TIDINGS_BOUND,
  TIDINGS_UNDECIDED,
  TIDINGS_TEXT,
  TIDINGS_NODES,
  TIDINGS_STEPS,   // of a scout
  TIDINGS_BEQUEST, // its part of the twins, and of the open work
  TIDINGS_MISFIT,  // a job from the checkpoint has led elsewhere
};

#define EVERYBODY (NOBODY - 1) // but the sender

struct post {
  struct links *links;
  struct store *store;
  uint32_t stint;
  struct packer *packers;     // by receiver, and then one for everybody
  struct unpacker *unpackers; // by sender: one for what it sends here, and one for what it sends to everybody
  uint64_t sent, received;    // letters between peers
};

void post_open(struct post *post, struct links *links, struct store *store);
void post_close(struct post *post);

// For the lead.
void post_begin_stint(struct post *post);

// Each begins a letter, and returns what the rest of it is to be packed with. No step may run until that is done.
struct packer *post_command(struct post *post, uint32_t to, enum command command);
struct packer *post_to_peer(struct post *post, uint32_t to, enum peer_letter kind);
struct packer *post_tidings(struct post *post, enum tidings tidings);

// Letters to everybody arrive before the others that go out with them.
void post_flush(struct post *post, int wait_milliseconds);

// Each must unpack all of the letter, and must not flush.
struct readers {
  void (*command)(void *context, enum command command, struct unpacker *letter);
  void (*from_peer)(void *context, uint32_t from, enum peer_letter kind, struct unpacker *letter);
  void (*tidings)(void *context, uint32_t from, enum tidings tidings, struct unpacker *letter);
  void (*note)(void *context, uint32_t from, struct unpacker *note);
  void *context;
};

// Reads what has arrived, and says whether there was anything.
bool post_read(struct post *post, const struct readers *readers);

// A note belongs to no stint, and names nothing of a store: an assistant's commission, and its last words.
void post_send_note(struct links *links, uint32_t to, const struct packer *note);
bool post_receive_note(struct links *links, uint32_t from, struct unpacker *note);

#endif
