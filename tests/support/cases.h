/* Case files from text, for the tests of app/case and app/sweep. */
#pragma once

#include "app/setup/setup.h"

#define CAVITY_DOMAIN "[domain]\nsize = 1, 1\ncells = 32\n"
#define CAVITY CAVITY_DOMAIN "[fluid]\nreynolds = 100\n[boundary.ymax]\nvelocity = 1, 0\n"
#define CHANNEL                                                                                                        \
    "[domain]\nsize = 4, 1\ncells = 128\n[fluid]\nviscosity = 0.01\n"                                                  \
    "[boundary.xmin]\ntype = inlet\nvelocity = 6*y*(1 - y), 0\n[boundary.xmax]\ntype = outlet\n"

/* The text is called test.ini, and overrides KEY=VALUE may follow it. These fail the test on an error. */
#define parsed(...) cases_parsed(__VA_ARGS__, NULL)
#define built(...) cases_built(__VA_ARGS__, NULL)
/* Passes if reading or building gives an input error whose message has `part` in it. */
#define assert_refused(part, ...) cases_refused(__FILE__, __LINE__, part, __VA_ARGS__, NULL)

struct case_file *cases_parsed(const char *text, ...);
struct setup *cases_built(const char *text, ...);
void cases_refused(const char *source, int line, const char *part, const char *text, ...);

/* Whether one of a setup's notes or warnings has `part` in it. */
bool remarks_have(const GPtrArray *remarks, const char *part);

/* cmocka fixtures: the test runs in a new empty folder, which is removed afterwards. */
int scratch_enter(void **state);
int scratch_leave(void **state);
/* Makes missing folders too. A length of -1 is that of the text. */
void scratch_write(const char *path, const char *bytes, gssize length);
