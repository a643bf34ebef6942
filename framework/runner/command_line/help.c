#include "runner/command_line/flags.h"

#include <string.h>

enum { HELP_COLUMN = 23, LINE_WIDTH = 86 };

static void write_wrapped(FILE *file, const char *text, int column)
{
    while (*text) {
        int length = (int)strcspn(text, " ");
        if (column + 1 + length > LINE_WIDTH) {
            fputc('\n', file);
            column = 0;
        }
        int gap = column < HELP_COLUMN ? HELP_COLUMN - column : 1;
        column += fprintf(file, "%*s%.*s", gap, "", length, text);
        text += length + (text[length] == ' ');
    }
    fputc('\n', file);
}

void ct_write_help(FILE *file, const char *executable)
{
    fprintf(file, "usage: %s [FLAG]...\n", executable);
    for (const ct_flag *flag = ct_flags; flag->name; ++flag) {
        if (flag->heading)
            fprintf(file, "\n%s:\n", flag->heading);
        const char *value = flag->value ? flag->value : "";
        /* A value that may be left out is written "[=FILE]", and joins its flag. */
        const char *gap = *value && *value != '[' ? " " : "";
        int column = fprintf(file, "  %s%s%s%s%s", flag->letter ? flag->letter : "",
                             flag->letter ? ", " : "", flag->name, gap, value);
        if (column >= HELP_COLUMN) {
            fputc('\n', file);
            column = 0;
        }
        write_wrapped(file, flag->help, column);
    }
    fputs("\nExit status: 0 on success, 1 if a case or the run failed, 2 for a bad command line,\n"
          "no case chosen or a report that cannot be written.\n",
          file);
}
