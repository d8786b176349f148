#include "mpi/objects/attribute.h"

#include "mpi/calls/arguments.h"

struct keyval {
  struct object object;
  enum handle_kind serves;
  copy_function *copy;
  delete_function *delete;
  void *extra;
};

// Newest first. Each holds a copy of its keyval's handle, which so stays taken after the program has freed it.
struct attribute {
  struct attribute *next;
  struct keyval *keyval;
  void *value;
};

static struct keyval *check_keyval(int number, enum handle_kind serves) {
  if (number < FIRST_HANDLE)
    reject_value(FINDING_BAD_KEYVAL, MPI_ERR_KEYVAL, "the keyval", SHOW_NUMBER, number,
                 "it must be one that the program created");
  struct keyval *keyval = check_handle(HANDLE_KEYVAL, (void *)(intptr_t)number, "the keyval");
  if (keyval->serves != serves)
    reject(FINDING_BAD_KEYVAL, MPI_ERR_KEYVAL, "the keyval was created for a %s, not for a %s",
           handle_kind_name(keyval->serves), handle_kind_name(serves));
  return keyval;
}

int attribute_create_keyval(enum handle_kind serves, copy_function *copy, delete_function *delete, void *extra) {
  struct keyval *keyval = object_new(HANDLE_KEYVAL, sizeof *keyval, NULL);
  keyval->serves = serves;
  keyval->copy = copy;
  keyval->delete = delete;
  keyval->extra = extra;
  return (int)(intptr_t)object_hand_out(keyval);
}

void attribute_free_keyval(int *number, enum handle_kind serves) {
  struct keyval *keyval = check_keyval(*number, serves);
  keyval->object.hidden = true;
  object_withdraw(keyval);
  *number = MPI_KEYVAL_INVALID;
}

// By number, since an attribute outlasts the program's hold on its keyval.
static struct attribute **find(struct annotated *owner, int number) {
  struct attribute **link = &owner->attributes;
  while (*link && (*link)->keyval->object.handle != number) link = &(*link)->next;
  return link;
}

static void insert(struct attribute **link, struct keyval *keyval, void *value) {
  struct attribute *attribute = allocate(1, sizeof *attribute);
  *attribute = (struct attribute){*link, keyval, value};
  object_hand_out(object_retain(keyval));
  *link = attribute;
}

// The callback may change the list, and even delete this attribute again.
static void delete_attribute(struct annotated *owner, const struct attribute *attribute) {
  const struct keyval *keyval = attribute->keyval;
  int number = (int)keyval->object.handle;
  if (keyval->delete) {
    struct entry *entry = entry_suspend();
    int code = keyval->delete ((void *)owner->object.handle, number, attribute->value, keyval->extra);
    entry_resume(entry);
    if (code != MPI_SUCCESS) reject(FINDING_CALLBACK_FAILED, code, "an attribute's delete callback returned %d", code);
  }
  struct attribute **link = find(owner, number), *found = *link;
  if (!found) return;
  *link = found->next;
  object_withdraw(found->keyval);
  guest_free(found);
}

void attributes_delete_all(struct annotated *owner) {
  while (owner->attributes) delete_attribute(owner, owner->attributes);
}

static int copy_attribute(const struct annotated *original, int number, struct annotated *copy) {
  const struct attribute *attribute = *find((struct annotated *)original, number);
  if (!attribute || !attribute->keyval->copy) return MPI_SUCCESS;
  struct keyval *keyval = attribute->keyval;
  void *value = attribute->value;
  int wanted = true, code = MPI_SUCCESS;
  object_hand_out(object_retain(keyval));
  if (keyval->copy != (copy_function *)MPI_COMM_DUP_FN) {
    struct entry *entry = entry_suspend();
    code = keyval->copy((void *)original->object.handle, number, keyval->extra, attribute->value, &value, &wanted);
    entry_resume(entry);
  }
  if (code == MPI_SUCCESS && wanted) insert(&copy->attributes, keyval, value);
  object_withdraw(keyval);
  return code;
}

void attributes_copy(const struct annotated *original, struct annotated *copy) {
  size_t count = 0;
  for (const struct attribute *each = original->attributes; each; each = each->next) count++;
  if (!count) return;
  int *numbers = temporary(count, sizeof *numbers), *next = numbers;
  for (const struct attribute *each = original->attributes; each; each = each->next)
    *next++ = (int)each->keyval->object.handle;
  while (next > numbers) {
    int code = copy_attribute(original, *--next, copy);
    if (code == MPI_SUCCESS) continue;
    attributes_delete_all(copy);
    object_withdraw(copy);
    reject(FINDING_CALLBACK_FAILED, code, "an attribute's copy callback returned %d", code);
  }
}

void attribute_set(struct annotated *owner, int number, void *value) {
  check_keyval(number, owner->object.kind);
  if (*find(owner, number)) delete_attribute(owner, *find(owner, number));
  insert(&owner->attributes, check_keyval(number, owner->object.kind), value);
}

bool attribute_give(void *result, const void *value) {
  *(const void **)result = value;
  return true;
}

bool attribute_get(struct annotated *owner, int number, void *result) {
  const struct attribute *attribute = *find(owner, number);
  if (attribute) return attribute_give(result, attribute->value);
  check_keyval(number, owner->object.kind);
  return false;
}

void attribute_unset(struct annotated *owner, int number) {
  const struct attribute *attribute = *find(owner, number);
  if (attribute) {
    delete_attribute(owner, attribute);
    return;
  }
  check_keyval(number, owner->object.kind);
  report(FINDING_NO_ATTRIBUTE, "the %s has no attribute with this keyval", handle_kind_name(owner->object.kind));
}
