// Every form of access, the pointers, the modes and the representations. Each rank writes its letter.
// check: -p=3 -- forms => ok outputs:0=1
// check: -p=3 -- shared => ok outputs:0=6
// check: -p=2 -- modes => ok
// check: -p=1 -- external32 => ok
// check: -p=1 -- registered => ok
// check: -p=2 -- beyond => ok outputs:0=2
#include <assert.h>
#include <mpi.h>
#include <stdio.h>
#include <string.h>

#define IS(word) !strcmp(argv[1], word)

static int rank, size;
static MPI_File file;
static MPI_Status status;

static void settle(void) {
  MPI_File_sync(file);
  MPI_Barrier(MPI_COMM_WORLD);
  MPI_File_sync(file);
}

static int count_of(MPI_Datatype type) {
  int count;
  MPI_Get_count(&status, type, &count);
  return count;
}

static MPI_Offset file_size(void) {
  MPI_Offset bytes;
  MPI_File_get_size(file, &bytes);
  return bytes;
}

static void forms(char letter) {
  char text[32] = "";
  MPI_Request request;
  MPI_Datatype column;
  MPI_File_write_ordered(file, &letter, 1, MPI_CHAR, &status);
  MPI_File_write_ordered_begin(file, &letter, 1, MPI_CHAR);
  MPI_File_write_ordered_end(file, &letter, &status);
  MPI_Type_create_resized(MPI_CHAR, 0, size, &column);
  MPI_Type_commit(&column);
  MPI_File_set_view(file, 2 * size + rank, MPI_CHAR, column, "native", MPI_INFO_NULL);
  MPI_Type_free(&column);
  MPI_File_write_c(file, &letter, 1, MPI_CHAR, &status);
  MPI_File_write_all(file, &letter, 1, MPI_CHAR, &status);
  MPI_File_iwrite_all(file, &letter, 1, MPI_CHAR, &request);
  MPI_Wait(&request, &status);
  MPI_File_write_at_all_begin(file, 3, &letter, 1, MPI_CHAR);
  MPI_File_write_at_all_end(file, &letter, &status);
  assert(count_of(MPI_CHAR) == 1);
  settle();
  MPI_File_set_view(file, 0, MPI_CHAR, MPI_CHAR, "native", MPI_INFO_NULL);
  MPI_File_seek(file, -4, MPI_SEEK_END);
  MPI_File_read(file, text, sizeof text, MPI_CHAR, &status);
  assert(count_of(MPI_CHAR) == 4 && !strcmp(text, "cabc"));
  MPI_File_iread_at(file, 0, text, sizeof text, MPI_CHAR, &request);
  MPI_Wait(&request, &status);
  assert(!strcmp(text, "abcabcabcabcabcabc"));
}

static int class_of_open(const char *name, int mode) {
  int class;
  MPI_Error_class(MPI_File_open(MPI_COMM_WORLD, name, mode, MPI_INFO_NULL, &file), &class);
  return class;
}

static void modes(void) {
  MPI_Offset position;
  MPI_File_preallocate(file, 10);
  MPI_File_preallocate(file, 5);
  assert(file_size() == 10);
  settle();
  MPI_File_set_size(file, 6);
  MPI_File_close(&file);
  assert(class_of_open("letters", MPI_MODE_CREATE | MPI_MODE_EXCL | MPI_MODE_WRONLY) == MPI_ERR_FILE_EXISTS);
  assert(class_of_open("letters", MPI_MODE_RDWR | MPI_MODE_APPEND | MPI_MODE_DELETE_ON_CLOSE) == MPI_SUCCESS);
  MPI_File_get_position(file, &position);
  assert(position == 6);
  MPI_File_close(&file);
  assert(class_of_open("letters", MPI_MODE_RDONLY) == MPI_ERR_NO_SUCH_FILE && file == MPI_FILE_NULL);
}

static int narrow(void *numbers, MPI_Datatype type, int count, void *bytes, MPI_Offset position, void *state) {
  for (int i = 0; i < count; i++) ((char *)bytes)[i] = (char)((long *)numbers)[position + i];
  return MPI_SUCCESS;
}

static int widen(void *numbers, MPI_Datatype type, int count, void *bytes, MPI_Offset position, void *state) {
  for (int i = 0; i < count; i++) ((long *)numbers)[position + i] = ((unsigned char *)bytes)[i];
  return MPI_SUCCESS;
}

static int one_byte(MPI_Datatype type, MPI_Aint *extent, void *state) {
  *extent = 1;
  return MPI_SUCCESS;
}

static void represent(const char *name, const char *expected, int length) {
  long numbers[2] = {1, 2}, again[2];
  char bytes[16];
  MPI_File_set_view(file, 0, MPI_LONG, MPI_LONG, name, MPI_INFO_NULL);
  MPI_File_write(file, numbers, 2, MPI_LONG, &status);
  MPI_File_read_at(file, 0, again, 2, MPI_LONG, &status);
  assert(count_of(MPI_LONG) == 2 && !memcmp(numbers, again, sizeof again) && file_size() == length);
  MPI_File_set_view(file, 0, MPI_BYTE, MPI_BYTE, "native", MPI_INFO_NULL);
  MPI_File_read(file, bytes, length, MPI_BYTE, &status);
  assert(!memcmp(bytes, expected, length));
}

int main(int argc, char **argv) {
  char text[8] = "";
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  char letter = (char)('a' + rank);
  MPI_File_open(MPI_COMM_WORLD, "letters", MPI_MODE_CREATE | MPI_MODE_RDWR, MPI_INFO_NULL, &file);
  if (IS("forms")) forms(letter);
  if (IS("modes")) modes();
  if (IS("external32")) represent("external32", "\0\0\0\1\0\0\0\2", 8);
  if (IS("registered")) MPI_Register_datarep("small", widen, narrow, one_byte, NULL), represent("small", "\1\2", 2);
  if (IS("shared")) {
    MPI_File_write_shared(file, &letter, 1, MPI_CHAR, &status);
    settle();
    MPI_File_read_at(file, 0, text, size, MPI_CHAR, &status);
    puts(text);
  }
  if (IS("beyond")) { // the read meets the end, unless rank 1 has moved that
    if (!rank) MPI_File_read_at(file, 0, text, 1, MPI_CHAR, &status), printf("%d\n", count_of(MPI_CHAR));
    MPI_File_write_at(file, rank, &letter, 1, MPI_CHAR, &status);
  }
  if (file != MPI_FILE_NULL) MPI_File_close(&file);
  return MPI_Finalize();
}
