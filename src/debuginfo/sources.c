// Splits C and C++ into names and single signs, and leaves out comments and literal text. Macros stay as they are.
#include "debuginfo/sources.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "support/alloc.h"

struct token {
  const char *start;
  size_t length; // 0 at the end of the file
};

char *sources_read(const char *path) {
  struct stat status;
  FILE *file = path && !stat(path, &status) && S_ISREG(status.st_mode) ? fopen(path, "re") : NULL;
  if (!file) return NULL;
  char *text = alloc_zeroed((size_t)status.st_size + 1, 1);
  text[fread(text, 1, (size_t)status.st_size, file)] = 0;
  fclose(file);
  return text;
}

// An empty token just before the place.
static struct token seek(const char *text, const struct place *place) {
  if (!text || !place->line) return (struct token){"", 0};
  for (int line = 1; line < place->line && *text; line += *text++ == '\n') continue;
  for (int column = 1; column < place->column && *text && *text != '\n'; column++) text++;
  return (struct token){text, 0};
}

static bool is_in_name(char letter) {
  return isalnum((unsigned char)letter) || letter == '_' || (unsigned char)letter > 0x7f;
}

static const char *skip_literal(const char *at) {
  char quote = *at++;
  while (*at && *at != quote && *at != '\n') at += at[0] == '\\' && at[1] ? 2 : 1;
  return at + (*at == quote);
}

static const char *skip_blanks(const char *at) {
  for (;;) {
    const char *end = at[0] == '/' && at[1] == '*' ? strstr(at + 2, "*/") : NULL;
    if (end)
      at = end + 2;
    else if (at[0] == '/' && at[1] == '/')
      at += strcspn(at, "\n");
    else if (*at == '"' || *at == '\'')
      at = skip_literal(at);
    else if (isspace((unsigned char)*at))
      at++;
    else
      return at;
  }
}

static struct token next_token(struct token before) {
  struct token token = {skip_blanks(before.start + before.length), 0};
  while (is_in_name(token.start[token.length])) token.length++;
  if (!token.length && *token.start) token.length = 1;
  return token;
}

static bool is(struct token token, const char *text) {
  return token.length == strlen(text) && !strncmp(token.start, text, token.length);
}

static bool arguments_name(struct token token, const char *variable, bool by_address) {
  int depth = 0;
  struct token before = token; // the last that opens no parenthesis
  while ((token = next_token(token)).length && !is(token, ";")) {
    depth += is(token, "(") - is(token, ")");
    if (is(token, ")") && depth <= 0) return false;
    bool is_member = is(before, ".") || (is(before, ">") && before.start + 1 == token.start);
    if (is(token, variable) && !is_member && (!by_address || is(before, "&"))) return true;
    if (!is(token, "(")) before = token;
  }
  return false;
}

bool sources_call_names(const struct place *call, const char *variable, bool by_address) {
  char *text = sources_read(call->file);
  bool names = arguments_name(seek(text, call), variable, by_address);
  free(text);
  return names;
}

// `token` is the parenthesis that opens the arguments. A cast may stand before the variable.
static int find_argument(struct token token, const char *variable, bool by_address) {
  struct token before = token;
  for (int depth = 1, position = 0; depth > 0 && token.length;) {
    struct token first = before;
    before = token;
    token = next_token(token);
    depth +=
        (is(token, "(") || is(token, "{") || is(token, "[")) - (is(token, ")") || is(token, "}") || is(token, "]"));
    position += depth == 1 && is(token, ",");
    if (depth != 1 || !is(token, variable) || (by_address && !is(before, "&"))) continue;
    struct token start = by_address ? first : before, end = next_token(token);
    if (strchr("(,)", *start.start) && (is(end, ",") || is(end, ")"))) return position;
  }
  return -1;
}

// The place of a call in C++ is that of its parenthesis.
int sources_argument_position(const struct place *call, const char *callee, const char *variable, bool by_address) {
  char *text = sources_read(call->file);
  struct token token = seek(text, call);
  while (*token.start && token.start > text && is_in_name(token.start[-1])) token.start--;
  while ((token = next_token(token)).length && !is(token, ";") && !is(token, callee)) continue;
  bool is_call = is(token, callee) && is(next_token(token), "(");
  int position = is_call ? find_argument(next_token(token), variable, by_address) : -1;
  free(text);
  return position;
}

static bool holds_for(struct token name, name_test *test, const void *context) {
  char *copy = alloc_format("%.*s", (int)name.length, name.start);
  bool holds = test(context, copy);
  free(copy);
  return holds;
}

// A macro that tests what an MPI function returns is looked through.
static bool is_called(struct token name) {
  struct token open = next_token(name), first = next_token(open);
  bool is_test = !strncmp(first.start, "MPI_", strlen("MPI_")) && is(next_token(first), "(");
  return is_in_name(*name.start) && is(open, "(") && !is_test;
}

struct nesting {
  int braces, parentheses;
  int loop;        // the braces of the outermost loop's body, or 0
  bool opens_loop; // the next brace does
};

static void follow(struct nesting *nesting, struct token token) {
  nesting->parentheses += is(token, "(") - is(token, ")");
  nesting->braces += is(token, "{") - is(token, "}");
  nesting->opens_loop |= is(token, "for") || is(token, "while") || is(token, "do");
  if (is(token, "{") && nesting->opens_loop && !nesting->loop) nesting->loop = nesting->braces;
  if (is(token, ";") && !nesting->parentheses) nesting->opens_loop = false;
  if (nesting->braces < nesting->loop) nesting->loop = 0;
}

// A call before `from` counts if a loop leads back to it. A parameter stands before the brace that opens its block.
static bool block_calls_are(struct token token, const char *from, bool is_parameter, name_test *is_harmless,
                            const void *context) {
  struct nesting nesting = {.braces = !is_parameter, .parentheses = is_parameter};
  bool loop_has_harm = false;
  while ((token = next_token(token)).length && !is(token, "goto")) {
    bool harms = is_called(token) && !holds_for(token, is_harmless, context);
    if (token.start >= from && (harms || loop_has_harm)) return false;
    follow(&nesting, token);
    loop_has_harm = nesting.loop && (loop_has_harm || harms);
    if (is(token, "}") && nesting.braces <= 0) return true;
  }
  return false;
}

bool sources_calls_are(struct block_text block, name_test *is_harmless, const void *context) {
  char *text = sources_read(block.declaration->file);
  struct token token = next_token(seek(text, block.declaration));
  const char *from = block.from_line ? seek(text, &(struct place){.line = block.from_line}).start : token.start;
  bool are = is(token, block.variable) && block_calls_are(token, from, block.is_parameter, is_harmless, context);
  free(text);
  return are;
}
