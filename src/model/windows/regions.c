#include "model/windows/regions.h"

#include "model/windows/heads.h"

enum { CLOSE_TOGETHER = 1024 }; // bytes for each range, below which one write of them all costs less

struct range regions_range(const struct cursor *cursor, uint32_t record) {
  return (struct range){region_head(cursor, record)->address, region_head(cursor, record)->size};
}

// A NULL window stands for any.
static struct range region_at(const struct cursor *cursor, int rank, const uint64_t *window, uint64_t address) {
  array_each(region, &view(cursor, rank)->regions) {
    const struct region_head *head = region_head(cursor, region->record);
    if (address - head->address < head->size && (!window || head->window == *window))
      return regions_range(cursor, region->record);
  }
  return (struct range){address, 0};
}

struct range regions_around(const struct cursor *cursor, int rank, uint64_t address) {
  return region_at(cursor, rank, NULL, address);
}

bool regions_hold(const struct cursor *cursor, int rank, uint64_t window, struct range range) {
  for (uint64_t at = range.address; at - range.address < range.size;) {
    struct range region = region_at(cursor, rank, &window, at);
    if (!region.size) return false;
    at = range_end(region);
  }
  return true;
}

void regions_read(const struct cursor *cursor, int rank, struct range range, void *bytes) {
  image_read(&cursor->model->images, view(cursor, rank)->memory, range.address, bytes, range.size);
}

static void write_image(struct cursor *cursor, int rank, struct range range, const void *bytes) {
  struct rank_state *state = change(cursor, rank);
  state->memory = image_write(&cursor->model->images, state->memory, range.address, bytes, range.size);
}

// Writes what falls within `bounds`, either to a copy of that or, without one, to the image.
static void write_within(struct cursor *cursor, int rank, struct range bounds, char *copy, struct range_list ranges,
                         struct bytes data) {
  for (size_t i = 0, done = 0; i < ranges.count && done < data.size; done += ranges.items[i++].size) {
    struct range range = ranges.items[i];
    if (range.size > data.size - done) range.size = data.size - done;
    struct range common = range_intersection(range, bounds);
    if (!common.size) continue;
    const char *bytes = (const char *)data.bytes + done + (common.address - range.address);
    if (copy)
      memcpy(copy + (common.address - bounds.address), bytes, common.size);
    else
      write_image(cursor, rank, common, bytes);
  }
}

static struct range hull_of(struct range_list ranges) {
  uint64_t first = UINT64_MAX, end = 0;
  for (size_t i = 0; i < ranges.count; i++) {
    if (ranges.items[i].address < first) first = ranges.items[i].address;
    if (range_end(ranges.items[i]) > end) end = range_end(ranges.items[i]);
  }
  return (struct range){first, ranges.count ? end - first : 0};
}

void regions_write(struct cursor *cursor, int rank, struct range_list ranges, struct bytes data) {
  struct range hull = hull_of(ranges);
  array_each(region, &view(cursor, rank)->regions) {
    struct range bounds = range_intersection(hull, regions_range(cursor, region->record));
    if (!bounds.size) continue;
    bool at_once = ranges.count > 1 && bounds.size / ranges.count < CLOSE_TOGETHER;
    char *copy = at_once ? alloc_resize(NULL, bounds.size, 1) : NULL;
    if (at_once) regions_read(cursor, rank, bounds, copy);
    write_within(cursor, rank, bounds, copy, ranges, data);
    if (at_once) write_image(cursor, rank, bounds, copy);
    free(copy);
  }
}

bool regions_set_uncovered(struct cursor *cursor, int rank, struct range range, const char *bytes) {
  bool whole = true;
  for (uint64_t at = range.address, end; at < range_end(range); at = end) {
    struct range covering = regions_around(cursor, rank, at);
    end = covering.size ? range_end(covering) : range_end(range);
    if (covering.size) {
      whole = false;
      continue;
    }
    array_each(region, &view(cursor, rank)->regions) {
      struct range other = regions_range(cursor, region->record);
      if (other.size && other.address > at && other.address < end) end = other.address;
    }
    write_image(cursor, rank, (struct range){at, end - at}, bytes ? bytes + (at - range.address) : NULL);
  }
  return whole;
}
