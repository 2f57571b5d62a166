/* The compilers inside OpenCL drivers call exit(1) or abort() when they fail, in a build or at a kernel's first launch,
 * and on any thread. Status 1 would say that the flow diverged, so such an end is turned into a device error. */
#pragma once

/* For `main`. Without it, the rest does nothing. */
void crash_watch(void);
/* Names the device that is open, or with NULL says that none is. */
void crash_blame(const char *device);
/* Takes the watch back from a driver, which may have installed handlers of its own. */
void crash_renew(void);
/* These enclose a call in which a driver may compile. The driver's own threads need no such marks. */
void crash_enter_driver(void);
void crash_leave_driver(void);
