#include "mpi/objects/attribute.h"

#include <string.h>

#include "mpi/calls/arguments.h"

typedef void fortran_copy_function(void *handle, int *keyval, void *extra, void *value, void *copy, int *flag,
                                   int *ierror);
typedef void fortran_delete_function(void *handle, int *keyval, void *value, void *extra, int *ierror);

struct keyval {
  struct object object;
  enum handle_kind serves;
  copy_function *copy;
  delete_function *delete;
  void *extra;
  enum language language;
  bool is_narrow; // from MPI_Keyval_create, whose callbacks have default integers in Fortran
};

// Fortran sets an integer, and C then gets a pointer to that. C sets a pointer, and Fortran gets it as an integer.
struct value {
  void *word;
  bool is_integer;
};

// Newest first. Each holds a copy of its keyval's handle, which so stays taken after the program has freed it.
struct attribute {
  struct attribute *next;
  struct keyval *keyval;
  struct value value;
};

static void *value_for(enum language language, const struct value *value) {
  return language == LANGUAGE_C && value->is_integer ? (void *)&value->word : value->word;
}

// Fortran's callbacks get the addresses of all arguments. The first bytes of each are an int as well.
static int call_delete(const struct keyval *keyval, const struct annotated *owner, const struct value *value) {
  intptr_t handle = dialect_handle_of(keyval->language, &owner->object);
  int number = (int)keyval->object.handle, code = MPI_SUCCESS;
  void *word = value_for(keyval->language, value), *extra = keyval->extra;
  struct entry *entry = entry_suspend();
  if (keyval->language == LANGUAGE_C)
    code = keyval->delete ((void *)handle, number, word, extra);
  else
    ((fortran_delete_function *)(void *)keyval->delete)(&handle, &number, &word, &extra, &code);
  entry_resume(entry);
  return code;
}

static int call_copy(const struct keyval *keyval, const struct annotated *owner, const struct value *value,
                     struct value *copy, int *wanted) {
  intptr_t handle = dialect_handle_of(keyval->language, &owner->object);
  int number = (int)keyval->object.handle, code = MPI_SUCCESS;
  void *word = value_for(keyval->language, value), *extra = keyval->extra;
  *copy = (struct value){word, keyval->language != LANGUAGE_C};
  struct entry *entry = entry_suspend();
  if (keyval->language == LANGUAGE_C)
    code = keyval->copy((void *)handle, number, extra, word, &copy->word, wanted);
  else
    ((fortran_copy_function *)(void *)keyval->copy)(&handle, &number, &extra, &word, &copy->word, wanted, &code);
  entry_resume(entry);
  if (copy->is_integer && keyval->is_narrow) copy->word = (void *)(intptr_t)(int)(intptr_t)copy->word;
  return code;
}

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
  keyval->language = current->language;
  keyval->is_narrow = !strcmp(entry_name(), "MPI_Keyval_create");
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

static void insert(struct attribute **link, struct keyval *keyval, struct value value) {
  struct attribute *attribute = allocate(1, sizeof *attribute);
  *attribute = (struct attribute){*link, keyval, value};
  object_hand_out(object_retain(keyval));
  *link = attribute;
}

// The callback may change the list, and even delete this attribute again.
static void delete_attribute(struct annotated *owner, const struct attribute *attribute) {
  const struct keyval *keyval = attribute->keyval;
  int number = (int)keyval->object.handle;
  enum language language = keyval->language;
  int code = keyval->delete ? call_delete(keyval, owner, &attribute->value) : MPI_SUCCESS;
  if (code != MPI_SUCCESS)
    reject(FINDING_CALLBACK_FAILED, dialect_code_in(language, code), "an attribute's delete callback returned %d",
           code);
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
  struct value value = attribute->value;
  int wanted = true, code = MPI_SUCCESS;
  object_hand_out(object_retain(keyval));
  if (keyval->copy != (copy_function *)MPI_COMM_DUP_FN)
    code = dialect_code_in(keyval->language, call_copy(keyval, original, &attribute->value, &value, &wanted));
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
  insert(&owner->attributes, check_keyval(number, owner->object.kind),
         (struct value){value, current->language != LANGUAGE_C});
}

bool attribute_give(void *result, const void *value) {
  *(const void **)result = value;
  return true;
}

bool attribute_give_int(void *result, enum meaning meaning, int value, int *place) {
  *place = (int)dialect_out(current->language, meaning, value);
  return attribute_give(result, current->language == LANGUAGE_C ? place : (void *)(intptr_t)*place);
}

bool attribute_get(struct annotated *owner, int number, void *result) {
  const struct attribute *attribute = *find(owner, number);
  if (attribute) return attribute_give(result, value_for(current->language, &attribute->value));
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
