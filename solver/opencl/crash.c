#include "solver/opencl/crash.h"

#include "solver/base/error.h"

#include <dlfcn.h>
#include <execinfo.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MOST_FRAMES = 128 };

/* The ending of the process belongs to the process, so this state does too. */
static atomic_bool watching, device_is_open;
static char message[1024];
static _Thread_local bool in_driver;

static const void *module_of(const void *address)
{
    Dl_info info;
    return dladdr(address, &info) ? info.dli_fbase : NULL;
}

/* The stack of a driver's thread has no code of ours, but for this file's at its top. */
static bool is_drivers_thread(void)
{
    void *frames[MOST_FRAMES];
    int count = backtrace(frames, MOST_FRAMES), stretches = 0;
    bool was_ours = false;
    for (int i = 0; i < count; i++) {
        bool is_ours = module_of(frames[i]) == module_of(message);
        stretches += is_ours && !was_ours;
        was_ours = is_ours;
    }
    return stretches == 1 && gettid() != getpid();
}

/* Other threads are still at work, so nothing is cleaned up. Result files appear whole or not at all. */
static void report_if_driver(void)
{
    static atomic_flag reported = ATOMIC_FLAG_INIT;
    if (!device_is_open || !(in_driver || is_drivers_thread()))
        return;
    while (atomic_flag_test_and_set(&reported))
        pause();
    G_GNUC_UNUSED ssize_t written = write(STDERR_FILENO, message, strlen(message));
    _exit(ERROR_DEVICE);
}

/* For a failed assert, which does not pass through the function below. */
static void on_abort_signal(int number, siginfo_t *info, G_GNUC_UNUSED void *context)
{
    if (info->si_pid == getpid())
        report_if_driver();
    else
        raise(number);
}

/* This hides the C library's. LLVM may install its own handler for the signal and abort within a single call, and that
 * handler never passes the signal on. It still comes first, as some drivers recover in theirs. */
void abort(void)
{
    raise(SIGABRT);
    report_if_driver();
    signal(SIGABRT, SIG_DFL);
    raise(SIGABRT);
    _exit(128 + SIGABRT);
}

void crash_watch(void)
{
    /* The first backtrace loads a library, which a signal handler must not. */
    is_drivers_thread();
    watching = true;
}

/* The latest exit handler runs first: before the driver's destructors, which may hang or crash in their turn. */
void crash_renew(void)
{
    if (!watching)
        return;
    atexit(report_if_driver);
    struct sigaction action = {.sa_sigaction = on_abort_signal, .sa_flags = SA_SIGINFO | SA_RESETHAND};
    sigaction(SIGABRT, &action, NULL);
}

void crash_blame(const char *device)
{
    device_is_open = false;
    if (!device || !watching)
        return;
    g_snprintf(
        message, sizeof message,
        "lbmsim: the OpenCL driver or kernel compiler of %s aborted, for any reason that it gave above; make sure "
        "that it can write its cache, update it, or choose another device with --device\n",
        device);
    device_is_open = true;
    crash_renew();
}

void crash_enter_driver(void)
{
    in_driver = true;
}

void crash_leave_driver(void)
{
    in_driver = false;
}
