/* The signals are blocked everywhere and taken by one thread. A handler would not do: the compilers inside OpenCL
 * drivers install their own, and a Ctrl-C would also kill the linker that they start. */
#include "app/run/signals.h"

#include <glib.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>

/* Signals belong to the process, so their state does too. */
static atomic_bool deferring;
static atomic_int caught;

static void die_of(int number)
{
    sigset_t one;
    sigemptyset(&one);
    sigaddset(&one, number);
    signal(number, SIG_DFL);
    pthread_sigmask(SIG_UNBLOCK, &one, NULL);
    raise(number);
}

static void *watch(void *signals)
{
    int64_t first_time = 0;
    for (int number; sigwait(signals, &number) == 0;) {
        /* `timeout` and MPI launchers send a signal twice in a row, which is not a user who insists. */
        bool insists = caught && number == SIGINT && g_get_monotonic_time() - first_time > G_USEC_PER_SEC;
        if (!deferring || insists)
            die_of(number);
        if (!caught) {
            first_time = g_get_monotonic_time();
            caught = number;
        }
    }
    return NULL;
}

void signals_watch(void)
{
    sigset_t *stops = g_new(sigset_t, 1);
    sigemptyset(stops);
    const int numbers[] = {SIGINT, SIGTERM, SIGHUP};
    for (size_t i = 0; i < G_N_ELEMENTS(numbers); i++) {
        struct sigaction inherited;
        if (sigaction(numbers[i], NULL, &inherited) == 0 && inherited.sa_handler != SIG_IGN) /* as under nohup */
            sigaddset(stops, numbers[i]);
    }
    sigset_t blocked = *stops;
    sigaddset(&blocked, SIGPIPE);
    sigaddset(&blocked, SIGXFSZ);
    pthread_sigmask(SIG_BLOCK, &blocked, NULL);
    g_thread_unref(g_thread_new("signals", watch, stops));
}

void signals_defer(void)
{
    deferring = true;
}

int signals_caught(void)
{
    return caught;
}

void signals_share(const struct ranks *ranks)
{
    int none = 0;
    atomic_compare_exchange_strong(&caught, &none, ranks_alarm(ranks, caught));
}
