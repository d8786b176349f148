#include "support/spill.h"

#include <fcntl.h>
#include <sys/mman.h>

// Each growth costs page faults for all that is used again, so a large array grows by a share.
enum { PORTION = 1 << 20, SHARES = 64 };

static void *grow_in_memory(struct spill *spill, void *items, size_t wanted) {
  size_t size = wanted + wanted / 2;
  void *grown = alloc_resize(spill->file ? NULL : items, size, 1);
  if (spill->file) {
    memcpy(grown, items, spill->size);
    spill_release(spill, items);
  }
  *spill = (struct spill){size, NULL, spill->stays};
  return grown;
}

static void *map(FILE *file, size_t size) {
  if (!file || posix_fallocate(fileno(file), 0, (off_t)size)) return MAP_FAILED;
  return mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, fileno(file), 0);
}

void *spill_grow(struct spill *spill, void *items, size_t wanted) {
  if (spill->stays || wanted <= PORTION) return grow_in_memory(spill, items, wanted);
  size_t size = (wanted + wanted / SHARES) / PORTION * PORTION + PORTION;
  FILE *file = spill->file ? spill->file : tmpfile();
  void *mapped = map(file, size);
  if (mapped == MAP_FAILED) {
    if (file && !spill->file) fclose(file);
    spill->stays = true;
    return grow_in_memory(spill, items, wanted);
  }
  if (spill->file) {
    munmap(items, spill->size);
  } else if (items) {
    memcpy(mapped, items, spill->size);
    free(items);
  }
  *spill = (struct spill){size, file, false};
  return mapped;
}

void spill_release(struct spill *spill, void *items) {
  if (!spill->file) {
    free(items);
    return;
  }
  munmap(items, spill->size);
  fclose(spill->file);
}
