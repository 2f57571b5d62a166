/* inih parses the statements. We feed it one clean line at a time, because by itself it gives no line numbers, breaks
 * long lines in two, takes any indented line for a continuation, keeps # comments and hides empty sections. */
#include "app/case/reader.h"

#include "app/case/limits.h"
#include "app/case/text.h"

#include <ini.h>
#include <string.h>

enum { INIH_HEADING_BYTES = 49 };

struct line {
    char *text; /* trimmed, without its comment */
    int number, indent;
};

struct reader {
    const struct reader_handler *handler;
    GArray *lines; /* those that are not blank */
    guint next;
    GString *statement; /* the one that inih is working on */
    int number;         /* of its first line */
    bool heading_due, key_due, failed;
    struct error *error;
};

/* A # or ; between numbers starts no comment, so that "100; 200" gets an error rather than losing half of itself. */
static bool starts_comment(const char *line, const char *at)
{
    if (*at != '#' && *at != ';')
        return false;
    const char *after = at + 1 + strspn(at + 1, " \t");
    return at == line || g_ascii_isspace(at[-1]) || !g_ascii_isdigit(after[strspn(after, "+-.(")]);
}

static struct line clean_line(const char *start, size_t length, int number)
{
    /* What editors and web pages put in: a byte-order mark, a no-break space and curly quotes. */
    static const char *const plain[][2] = {{"\uFEFF", ""}, {"\u00A0", " "}, {"“", "\""}, {"”", "\""}};
    GString *text = g_string_new_len(start, (gssize)length);
    for (size_t i = 0; i < G_N_ELEMENTS(plain); i++)
        g_string_replace(text, plain[i][0], plain[i][1], 0);
    const char *at = text->str;
    while (*at && !starts_comment(text->str, at)) {
        const char *past = text_skip_quoted(text->str, at);
        at = MAX(past, at + 1);
    }
    g_string_truncate(text, at - text->str);
    int indent = (int)strspn(text->str, " \t");
    return (struct line){g_strstrip(g_string_free(text, FALSE)), number, indent};
}

static void line_clear(void *line)
{
    g_free(((struct line *)line)->text);
}

static GArray *split_lines(const char *text, size_t length)
{
    g_autofree char *whole = g_strndup(text, length);
    GArray *lines = g_array_new(FALSE, FALSE, sizeof(struct line));
    g_array_set_clear_func(lines, line_clear);
    int number = 1;
    for (const char *at = whole; at && *at; number++) {
        size_t span = strcspn(at, "\r\n");
        struct line line = clean_line(at, span, number);
        if (*line.text)
            g_array_append_val(lines, line);
        else
            line_clear(&line);
        at += span;
        at += *at == '\r';
        at += *at == '\n';
    }
    return lines;
}

static bool starts_statement(const char *text)
{
    const char *mark = text + strcspn(text, "=:<>!?()+*/,");
    return *text == '[' || *mark == ':' || (*mark == '=' && mark[1] != '=');
}

/* A value goes on over the lines that are indented further than its key and are not statements themselves. */
static void take_statement(struct reader *reader)
{
    const struct line *first = &g_array_index(reader->lines, struct line, reader->next++);
    g_string_assign(reader->statement, first->text);
    reader->number = first->number;
    for (; *first->text != '[' && reader->next < reader->lines->len; reader->next++) {
        const struct line *line = &g_array_index(reader->lines, struct line, reader->next);
        if (line->indent <= first->indent || starts_statement(line->text))
            break;
        g_string_append_printf(reader->statement, " %s", line->text);
    }
}

static bool check_heading(const char *text, struct error *error)
{
    const char *close = strchr(text, ']');
    if (!close)
        return error_set(error, ERROR_INPUT, "the heading \"%s\" lacks its closing ]", text_excerpt(text).text);
    if (close[1])
        return error_set(error, ERROR_INPUT, "\"%s\" follows a heading; put it on a line of its own",
                         text_excerpt(close + 1 + strspn(close + 1, " \t")).text);
    if (close - text - 1 > INIH_HEADING_BYTES)
        return error_set(error, ERROR_INPUT, "the heading is too long; a name may have %d bytes", LIMIT_NAME_BYTES);
    return true;
}

/* inih calls this as it would fgets. It gets the head of each statement, and an empty key after each heading. */
static char *feed(char *buffer, int size, void *context)
{
    struct reader *reader = context;
    if (reader->key_due && !reader->failed)
        reader->failed = !error_set(reader->error, ERROR_INPUT, "expected \"key = value\" or \"[section]\", not \"%s\"",
                                    text_excerpt(reader->statement->str).text);
    if (reader->failed || (!reader->heading_due && reader->next == reader->lines->len))
        return NULL;
    if (reader->heading_due) {
        g_strlcpy(buffer, "=", size);
        return buffer;
    }
    take_statement(reader);
    const char *text = reader->statement->str;
    reader->heading_due = *text == '[';
    reader->key_due = !reader->heading_due;
    reader->failed = !text_check(text, reader->error) || (reader->heading_due && !check_heading(text, reader->error));
    g_strlcpy(buffer, text, size);
    return reader->failed ? NULL : buffer;
}

static int deliver(void *context, const char *heading, const char *key, const char *head_of_value G_GNUC_UNUSED)
{
    struct reader *reader = context;
    const struct reader_handler *handler = reader->handler;
    if (reader->heading_due) {
        reader->failed = !handler->heading(handler->context, heading, reader->number, reader->error);
    } else {
        char *value = g_strchug(strpbrk(reader->statement->str, "=:") + 1);
        reader->failed = !handler->key(handler->context, key, value, reader->number, reader->error);
    }
    reader->heading_due = reader->key_due = false;
    return !reader->failed;
}

bool reader_parse(const char *path, const char *text, size_t length, const struct reader_handler *handler,
                  struct error *error)
{
    if (length > LIMIT_FILE_BYTES)
        return error_set(error, ERROR_INPUT, "%s: a case file may have %d bytes at most", path, LIMIT_FILE_BYTES);
    if (memchr(text, 0, length))
        return error_set(error, ERROR_INPUT, "%s: the file is UTF-16 or not text; save it with the encoding UTF-8",
                         path);
    g_autoptr(GArray) lines = split_lines(text, length);
    g_autoptr(GString) statement = g_string_new(NULL);
    struct reader reader = {.handler = handler, .lines = lines, .statement = statement, .error = error};
    /* Each failure that inih would return has reached `reader` by then. */
    ini_parse_stream(feed, &reader, deliver, &reader);
    return !reader.failed || error_context(error, "%s:%d", path, reader.number);
}
