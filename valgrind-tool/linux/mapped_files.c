#include "linux/mapped_files.h"

#include "linux/questions.h"
#include "memory/access.h"
#include "memory/kept.h"
#include "rank/rank.h"
#include "rank/shadow.h"
#include "snapshot/snapshots.h"

static void fit(struct mapped_file *mapped, uint64_t length) {
  uint64_t backed = least(round_up(length, PAGE), mapped->size);
  if (backed == mapped->backed || rank_is_of_first_edition()) return;
  if (backed > mapped->backed) {
    size_t guarded = least(mapped->size - mapped->backed, PROTECTED_BYTES);
    shadow_change(mapped->start + mapped->backed, guarded, SHADOW_FORBIDDEN, 0);
  }
  shadow_change(mapped->start + backed, least(mapped->size - backed, PROTECTED_BYTES), 0, SHADOW_FORBIDDEN);
  EDIT(mapped->backed) = backed;
}

void mapped_files_add(Addr start, size_t size, uint32_t node, uint64_t offset, size_t length) {
  struct mapped_file *mapped = kept_allocate(sizeof *mapped);
  *mapped = (struct mapped_file){rank->mapped_files, start, size, offset, node, size};
  rank->mapped_files = mapped;
  fit(mapped, length);
}

static struct mapped_file **link_to(Addr address) {
  struct mapped_file **link = &rank->mapped_files;
  while (*link && !is_between(address, (*link)->start, (*link)->start + (*link)->size)) link = &(*link)->next;
  return link;
}

bool mapped_files_hold(Addr address) {
  return *link_to(address);
}

void mapped_files_resize(uint32_t node, uint64_t size, bool only_grows) {
  for (struct mapped_file *mapped = rank->mapped_files; mapped; mapped = mapped->next) {
    uint64_t length = size > mapped->offset ? size - mapped->offset : 0;
    if (mapped->node == node && (!only_grows || length > mapped->backed)) fit(mapped, length);
  }
}

long mapped_files_write_back(Addr start, size_t size, bool unmaps) {
  struct mapped_file **link = link_to(start), *mapped = *link;
  if (!mapped) return 0;
  size = least(size, mapped->start + mapped->size - start);
  unmaps &= size == mapped->size;
  struct file_request request = {FILE_WRITE, FILE_FROM_MEMORY | (unmaps ? FILE_UNMAPS : 0),
                                 .node = (uint32_t)mapped->node, .offset = mapped->offset + start - mapped->start};
  if (!questions_ask(request, NULL, &(struct iovec){(void *)start, size}, 1)) return ELSEWHERE;
  if (!unmaps) return 0;
  EDIT(*link) = mapped->next;
  kept_free(mapped);
  return 0;
}

long mapped_files_end(void) {
  for (; rank->mapped_files && !rank_is_of_first_edition(); questions_continue())
    if (mapped_files_write_back(rank->mapped_files->start, rank->mapped_files->size, true)) return ELSEWHERE;
  return 0;
}
