#include "files/kernel.h"

#include <ctype.h>
#include <fcntl.h>
#include <fnmatch.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

#include "protocol/files.h"

enum { MOST_KERNEL_BYTES = 64 << 20 };
#define MEMORY_KB "16777216" // as sysinfo has it

// Numbers that stand apart from words.
static void zero_numbers(const char *line, FILE *out) {
  for (const char *at = line; *at; at++) {
    bool begins = isdigit((unsigned char)*at) && at > line && at[-1] == ' ';
    fputc(begins ? '0' : *at, out);
    while (begins && isdigit((unsigned char)at[1])) at++;
  }
}

// All memory is free.
static void steady_memory(const char *line, FILE *out) {
  const char *colon = strchr(line, ':');
  if (!colon) return;
  bool is_all = strstr(line, "MemTotal:") || strstr(line, "MemFree:") || strstr(line, "MemAvailable:");
  if (strstr(line, "Hugepagesize:"))
    fputs(line, out);
  else
    fprintf(out, "%.*s: %s%s\n", (int)(colon - line), line, is_all ? MEMORY_KB : "0", strstr(line, "kB") ? " kB" : "");
}

// A rank's time-stamp counter counts nanoseconds.
static void steady_speed(const char *line, FILE *out) {
  fputs(strncmp(line, "cpu MHz", strlen("cpu MHz")) ? line : "cpu MHz\t\t: 1000.000\n", out);
}

// Each line goes through the filter, or else gives way to the text.
static const struct steadying {
  const char *pattern;
  void (*filter)(const char *line, FILE *out);
  const char *text;
} steadyings[] = {
    {"/proc/cpuinfo", steady_speed, NULL},
    {"/proc/meminfo", steady_memory, NULL},
    {"/sys/devices/system/node/node*/meminfo", steady_memory, NULL},
    {"/proc/stat", zero_numbers, NULL},
    {"/proc/vmstat", zero_numbers, NULL},
    {"/proc/self/io", zero_numbers, NULL},
    {"/proc/loadavg", NULL, "0.00 0.00 0.00 1/1 999\n"},
    {"/proc/uptime", NULL, "86400.00 0.00\n"},
    {"/sys/devices/system/cpu/*/*_cur_freq", NULL, "1000000\n"},
};

static const struct steadying *steadying_of(const char *path) {
  for (size_t i = 0; i < sizeof steadyings / sizeof *steadyings; i++)
    if (!fnmatch(steadyings[i].pattern, path, 0)) return &steadyings[i];
  return NULL;
}

static struct bytes read_steadily(const char *path) {
  int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK); // some wait for news
  if (file < 0) return (struct bytes){0};
  FILE *in = alloc_checked(fdopen(file, "r"));
  const struct steadying *steadying = steadying_of(path);
  struct text text;
  FILE *out = text_open(&text);
  char *line = NULL;
  size_t room = 0;
  for (ssize_t length; ftell(out) < MOST_KERNEL_BYTES && (length = getline(&line, &room, in)) > 0;) {
    if (!steadying)
      fwrite(line, 1, length, out);
    else if (steadying->filter)
      steadying->filter(line, out);
    else
      fputs(steadying->text, out);
  }
  free(line);
  fclose(in);
  const char *bytes = text_close(&text);
  return (struct bytes){bytes, text.size};
}

bool kernel_read(struct kernel *kernel, const char *path, struct bytes *text) {
  if (!kernel->texts.count) intern_init(&kernel->paths);
  uint32_t index = intern_add(&kernel->paths, path, strlen(path)) - 1;
  if (index == kernel->texts.count) array_push(&kernel->texts, read_steadily(path));
  *text = kernel->texts.items[index];
  return text->bytes;
}

void kernel_free(struct kernel *kernel) {
  if (kernel->texts.count) intern_free(&kernel->paths);
  array_each(text, &kernel->texts) free((void *)text->bytes);
  free(kernel->texts.items);
}

bool kernel_makes(const char *path) {
  return !strncmp(path, "/proc/", strlen("/proc/")) || !strncmp(path, "/sys/", strlen("/sys/"));
}

// As a link, /proc/self would lead to a path with the explorer's id in it.
int kernel_status(const char *path, struct stat *status) {
  if (strcmp(path, "/proc/self") ? lstat(path, status) : stat(path, status)) return -1;
  *status = (struct stat){.st_mode = status->st_mode, .st_ino = XXH3_64bits(path, strlen(path)) >> 1};
  return 0;
}

static bool is_word(const char *entry, size_t length, const char *word) {
  return length == strlen(word) && !strncmp(entry, word, length);
}

bool kernel_names_self(const char *folder, const char *entry, size_t length, int rank) {
  bool is_top = !strcmp(folder, "/proc");
  if (!is_top && strcmp(folder, "/proc/self/task")) return false;
  char id[sizeof "-2147483648"];
  snprintf(id, sizeof id, "%d", FIRST_PROCESS_ID + rank);
  return is_word(entry, length, id) || (is_top && is_word(entry, length, "thread-self"));
}

bool kernel_hides(const char *folder, const char *entry) {
  return !strcmp(folder, "/proc") && isdigit((unsigned char)*entry);
}
