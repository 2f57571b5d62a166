/* The documents that are made from the tables of commands and keys. Each is printed on stdout. */
#pragma once

#include "app/case/options.h"

/* These give Markdown with no markup but `code`; g_free it. */

/* What a key takes, as in "number above 0" or its choices. */
char *option_takes(const struct option *option);
/* Its default, "required", or nothing. */
char *option_default(const struct option *option);
/* Its help, with where it applies and what it stands in for. */
char *option_meaning(enum section_id section, const struct option *option);

/* The generated end of docs/case-file.md. */
void print_markdown(void);
/* The generated end of docs/kernels.md. */
void print_combinations(void);
void print_man_page(void);
