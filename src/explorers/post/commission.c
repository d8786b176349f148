#include "explorers/post/commission.h"

#include <errno.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include "explorers/post/post.h"

enum { WAIT_MILLISECONDS = 1000 };

// What a rank can see of its process, or what decides where its memory lies.
struct surroundings {
  struct rlimit stack, space;
  uint64_t umask;
};

static void pack_texts(struct packer *note, char *const *texts) {
  for (; *texts; texts++) {
    pack_word(note, true);
    pack_text(note, *texts);
  }
  pack_word(note, false);
}

void commission_send(struct links *links, const struct ranks *ranks, int workers) {
  struct commission commission = {*ranks->pool.launch, .memory_limit = ranks->pool.watch->memory_limit};
  memcpy(commission.streams, ranks->decoder.streams, sizeof commission.streams);
  struct surroundings surroundings = {.umask = umask(0)};
  umask((mode_t)surroundings.umask);
  getrlimit(RLIMIT_STACK, &surroundings.stack);
  getrlimit(RLIMIT_AS, &surroundings.space);
  char *folder = get_current_dir_name();
  struct packer note;
  packer_init(&note, NULL);
  commission.workers = workers;
  pack_plain(&note, commission);
  pack_plain(&note, surroundings);
  pack_text(&note, folder ? folder : ".");
  pack_texts(&note, (char *[]){(char *)commission.launch.prefix, (char *)commission.launch.executable, NULL});
  pack_texts(&note, commission.launch.arguments);
  pack_texts(&note, environ);
  for (uint32_t to = LEAD + 1; to < links->count; to++) post_send_note(links, to, &note);
  packer_free(&note);
  free(folder);
}

// Returns the index of the first. They end with NULL.
static size_t unpack_texts(struct unpacker *note, strings *texts) {
  size_t first = texts->count;
  while (unpack_word(note)) array_push(texts, alloc_format("%s", unpack_text(note)));
  array_push(texts, NULL);
  return first;
}

// A hard limit can only be lowered. One that stays lower than the lead's shows in how the program starts.
static bool take_limit(int resource, struct rlimit limit) {
  struct rlimit own;
  getrlimit(resource, &own);
  if (limit.rlim_max > own.rlim_max) limit.rlim_max = own.rlim_max;
  return !setrlimit(resource, &limit);
}

bool commission_receive(struct commission *commission, struct links *links, char **error) {
  struct unpacker note;
  while (!post_receive_note(links, LEAD, &note)) {
    if (links->lost != NOBODY) return false;
    links_move(links, WAIT_MILLISECONDS);
  }
  struct surroundings surroundings;
  unpack_plain(&note, *commission);
  unpack_plain(&note, surroundings);
  const char *folder = unpack_text(&note);
  strings *texts = &commission->texts;
  size_t paths = unpack_texts(&note, texts), arguments = unpack_texts(&note, texts);
  size_t variables = unpack_texts(&note, texts);
  commission->launch.prefix = texts->items[paths];
  commission->launch.executable = texts->items[paths + 1];
  commission->launch.arguments = texts->items + arguments;
  environ = texts->items + variables;
  umask((mode_t)surroundings.umask);
  *error = NULL;
  if (chdir(folder))
    *error = alloc_format("cannot enter '%s': %s", folder, strerror(errno));
  else if (!take_limit(RLIMIT_STACK, surroundings.stack) || !take_limit(RLIMIT_AS, surroundings.space))
    *error = alloc_format("its ulimit -s or -v is lower than the lead's");
  return true;
}

void commission_free(struct commission *commission) {
  environ = NULL;
  array_each(text, &commission->texts) free(*text);
  free(commission->texts.items);
}
