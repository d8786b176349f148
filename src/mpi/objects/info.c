#include "mpi/objects/info.h"

#include <stdio.h>
#include <string.h>

#include "mpi/calls/arguments.h"
#include "mpi/calls/implementations.h"

struct pair {
  struct pair *next;
  char *key, *value;
};

struct info {
  struct object object;
  struct pair *pairs; // oldest first
};

static struct info environment = {.object = {(intptr_t)MPI_INFO_ENV, HANDLE_INFO, .permanent = true}};

static void remove_pair(struct pair **link) {
  struct pair *pair = *link;
  *link = pair->next;
  guest_free(pair->key);
  guest_free(pair->value);
  guest_free(pair);
}

static void clear_info(void *object) {
  struct info *info = object;
  while (info->pairs) remove_pair(&info->pairs);
}

// The link to the pair with this key, or the one at the end of the list.
static struct pair **find(const struct info *info, const char *key) {
  struct pair **link = (struct pair **)&info->pairs;
  while (*link && strcmp((*link)->key, key) != 0) link = &(*link)->next;
  return link;
}

const char *info_look_up(const struct info *info, const char *key) {
  const struct pair *pair = info ? *find(info, key) : NULL;
  return pair ? pair->value : NULL;
}

bool info_is_true(const struct info *info, const char *key) {
  const char *value = info_look_up(info, key);
  return value && !strcmp(value, "true");
}

void info_put(struct info *info, const char *key, const char *value) {
  struct pair **link = find(info, key);
  if (*link) {
    guest_free((*link)->value);
  } else {
    *link = allocate(1, sizeof **link);
    (*link)->key = copy_string(key);
  }
  (*link)->value = copy_string(value);
}

void info_put_number(struct info *info, const char *key, int64_t value) {
  info_put(info, key, shown(SHOW_NUMBER, value).text);
}

static void put_all(struct info *info, const struct info *from) {
  for (const struct pair *pair = from ? from->pairs : NULL; pair; pair = pair->next)
    info_put(info, pair->key, pair->value);
}

struct info *info_copy(const struct info *info) {
  struct info *copy = object_new(HANDLE_INFO, sizeof *copy, clear_info);
  put_all(copy, info);
  return copy;
}

void info_add_hints(struct annotated *owner, const struct info *hints) {
  if (owner->hints)
    put_all(owner->hints, hints);
  else if (hints)
    owner->hints = info_copy(hints);
}

MPI_Info info_hand_out_hints(const struct annotated *owner) {
  struct info *info = info_copy(owner->hints);
  info_put(info, "mpi_memory_alloc_kinds", "mpi,system");
  return object_hand_out(info);
}

static struct info *describe_environment(void) {
  if (!environment.pairs) info_put_number(&environment, "maxprocs", guest_identity().size);
  return &environment;
}

struct info *check_info(MPI_Info handle, const char *name) {
  return handle == MPI_INFO_ENV ? describe_environment() : check_handle(HANDLE_INFO, handle, name);
}

struct info *check_hints(MPI_Info handle, const char *name) {
  return handle == MPI_INFO_NULL ? NULL : check_info(handle, name);
}

static const char *check_key(const char *key) {
  if (!*key || strlen(key) > (size_t)abi.max_info_key)
    reject(FINDING_BAD_INFO, MPI_ERR_INFO_KEY, "the key must have 1 to %d characters", abi.max_info_key);
  return key;
}

void mpi_info_create(MPI_Info *handle) {
  *handle = object_hand_out(info_copy(NULL));
}

void mpi_info_create_env(int argc, char **argv, MPI_Info *handle) {
  (void)argc, (void)argv;
  mpi_info_dup(describe_environment(), handle);
}

void mpi_info_dup(struct info *info, MPI_Info *handle) {
  *handle = object_hand_out(info_copy(info));
}

void mpi_info_free(MPI_Info *handle) {
  object_withdraw(check_handle(HANDLE_INFO, *handle, "info"));
  *handle = MPI_INFO_NULL;
}

void mpi_info_set(struct info *info, const char *key, const char *value) {
  if (strlen(value) > (size_t)abi.max_info_val)
    reject(FINDING_BAD_INFO, MPI_ERR_INFO_VALUE, "the value has more than %d characters", abi.max_info_val);
  info_put(info, check_key(key), value);
}

void mpi_info_delete(struct info *info, const char *key) {
  struct pair **link = find(info, check_key(key));
  if (!*link) reject(FINDING_BAD_INFO, MPI_ERR_INFO_NOKEY, "the info object has no key '%s'", key);
  remove_pair(link);
}

void mpi_info_get(struct info *info, const char *key, int length, char *value, int *flag) {
  const char *text = info_look_up(info, check_key(key));
  *flag = text != NULL;
  if (text) give_string(value, text, (size_t)length + 1, "value");
}

void mpi_info_get_string(struct info *info, const char *key, int *size, char *value, int *flag) {
  const char *text = info_look_up(info, check_key(key));
  *flag = text != NULL;
  if (!text) return;
  if (check_length(*size, "buflen")) give_string(value, text, *size, "value");
  *size = (int)strlen(text) + 1;
}

void mpi_info_get_valuelen(struct info *info, const char *key, int *length, int *flag) {
  const char *text = info_look_up(info, check_key(key));
  *flag = text != NULL;
  if (text) *length = (int)strlen(text);
}

void mpi_info_get_nkeys(struct info *info, int *count) {
  *count = 0;
  for (const struct pair *pair = info->pairs; pair; pair = pair->next) ++*count;
}

static const struct pair *nth_pair(const struct info *info, int n) {
  const struct pair *pair = n < 0 ? NULL : info->pairs;
  for (int i = 0; pair && i < n; i++) pair = pair->next;
  return pair;
}

size_t info_key_size(const struct info *info, int n) {
  const struct pair *pair = nth_pair(info, n);
  return pair ? strlen(pair->key) + 1 : 0;
}

void mpi_info_get_nthkey(struct info *info, int n, char *key) {
  const struct pair *pair = nth_pair(info, n);
  if (!pair)
    reject_value(FINDING_BAD_INFO, MPI_ERR_ARG, "n", SHOW_NUMBER, n, "the info object has no key of that number");
  give_string(key, pair->key, abi.max_info_key + 1, "key");
}
