// The rules for both forms are those of Fortran 2018, section 6.3, with gfortran's tabs in fixed form.
#include "debuginfo/statements.h"

#include <ctype.h>
#include <search.h>

#include "debuginfo/sources.h"
#include "support/array.h"

enum { MARK_COLUMN = 6 }; // of a continuation line in fixed form

struct source {
  char *path;
  ARRAY(struct statement) all;
};

struct reader {
  struct source *source;
  struct source_form form;
  struct statement statement; // its first line is 0 before the first
  struct text text;
  char quote;         // that has opened a string, or 0
  bool goes_on;       // the last line ended with an ampersand
  bool saw_directive; // since the last line
};

static void end_statement(struct reader *reader) {
  if (!reader->statement.first_line) return;
  reader->statement.text = text_close(&reader->text);
  array_push(&reader->source->all, reader->statement);
}

static void enter_line(struct reader *reader, int number, bool continues) {
  if (continues && reader->statement.first_line) {
    reader->statement.is_interrupted |= reader->saw_directive;
  } else {
    end_statement(reader);
    reader->statement = (struct statement){.first_line = number};
    reader->quote = 0;
    text_open(&reader->text);
  }
  reader->statement.last_line = number;
  reader->saw_directive = false;
}

static void add_letters(struct reader *reader, const char *at, const char *end) {
  reader->goes_on = false;
  for (; at < end && (reader->quote || *at != '!'); at++) {
    if (isspace((unsigned char)*at)) continue;
    reader->goes_on = *at == '&';
    if (reader->quote) {
      if (*at == reader->quote) reader->quote = 0;
    } else if (*at == '"' || *at == '\'') {
      reader->quote = *at;
      fputs("\"\"", reader->text.out);
    } else if (*at != '&') {
      fputc(*at, reader->text.out);
    }
  }
}

static void read_fixed_line(struct reader *reader, const char *line, const char *end, int number) {
  const char *tab = memchr(line, '\t', (size_t)(end - line < MARK_COLUMN ? end - line : MARK_COLUMN));
  const char *start = tab ? tab + 1 : line + MARK_COLUMN;
  if (start > end) return;
  bool continues = tab ? *start >= '1' && *start <= '9' : start[-1] != ' ' && start[-1] != '0';
  start += tab && continues;
  size_t room = reader->form.line_length - MARK_COLUMN;
  enter_line(reader, number, continues);
  add_letters(reader, start, (size_t)(end - start) > room ? start + room : end);
}

// Lines that start with !$ count only with OpenMP, like those between directives.
static void read_line(struct reader *reader, const char *line, const char *end, int number) {
  const char *first = line + strspn(line, " \t\r\f");
  if (first >= end) return;
  bool is_fixed = reader->form.is_fixed, is_mark = is_fixed && first == line + MARK_COLUMN - 1;
  bool is_comment = (*first == '!' && !is_mark) || (is_fixed && strchr("cCdD*", *line));
  bool is_directive = *first == '#' && !is_mark;
  reader->form.is_preprocessed |= is_directive;
  reader->saw_directive |= is_directive || (is_comment && first[1] == '$');
  if (is_comment || is_directive) return;
  if (is_fixed) {
    read_fixed_line(reader, line, end, number);
  } else {
    enter_line(reader, number, reader->goes_on);
    add_letters(reader, first, end);
  }
}

static struct source *read_source(const char *path, struct source_form form) {
  struct reader reader = {.source = alloc_zeroed(1, sizeof *reader.source), .form = form};
  reader.source->path = alloc_format("%s", path);
  char *text = sources_read(path);
  int number = 1;
  for (const char *line = text; line && *line; number++) {
    const char *end = strchrnul(line, '\n');
    read_line(&reader, line, end, number);
    line = end + (*end != 0);
  }
  end_statement(&reader);
  array_each(statement, &reader.source->all) statement->may_have_macros = reader.form.is_preprocessed;
  free(text);
  return reader.source;
}

static int compare_sources(const void *left, const void *right) {
  return strcmp(((const struct source *)left)->path, ((const struct source *)right)->path);
}

const struct statement *statements_at(struct statements *statements, const struct place *place,
                                      struct source_form form) {
  if (!place->file) return NULL;
  struct source **known = tfind(&(struct source){.path = (char *)place->file}, &statements->tree, compare_sources);
  if (!known) known = alloc_checked(tsearch(read_source(place->file, form), &statements->tree, compare_sources));
  const struct source *source = *known;
  size_t index = array_first_from(&source->all, last_line, place->line);
  return index < source->all.count && source->all.items[index].first_line <= place->line ? &source->all.items[index]
                                                                                         : NULL;
}

static void free_source(void *item) {
  struct source *source = item;
  array_each(statement, &source->all) free(statement->text);
  free(source->all.items);
  free(source->path);
  free(source);
}

void statements_free(struct statements *statements) {
  tdestroy(statements->tree, free_source);
}
