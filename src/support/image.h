// Persistent sparse byte arrays, for windows and files. An image is an id; equal contents have equal ids, and the
// image that is all zeros is 0. A write costs time and memory by its own size, not by the image's.
#ifndef AISLINN_SUPPORT_IMAGE_H
#define AISLINN_SUPPORT_IMAGE_H

#include "support/intern.h"
#include "support/name.h"

#define IMAGE_SIZE ((uint64_t)1 << 49)

struct images {
  struct intern nodes;
  name_list names; // of those nodes that have been asked for
};

void images_init(struct images *images);
void images_free(struct images *images);

// The range must lie below IMAGE_SIZE. Writing NULL writes zeros.
void image_read(const struct images *images, uint32_t image, uint64_t offset, void *bytes, uint64_t size);
uint32_t image_write(struct images *images, uint32_t image, uint64_t offset, const void *bytes, uint64_t size);

// An offset from this one on, before which there are only zeros, and within 512 bytes of which there is something else;
// or IMAGE_SIZE.
uint64_t image_next_data(const struct images *images, uint32_t image, uint64_t offset);

// Of its bytes.
struct name image_name(struct images *images, uint32_t image);

#endif
