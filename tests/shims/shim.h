/* Shims are loaded with LD_PRELOAD, and make this machine look like another. Environment variables steer them. */
#pragma once

#include <dlfcn.h>
#include <stdlib.h>

/* The function that a shim's function of this name hides. */
#define REAL(name) (__extension__(__typeof__(name) *) dlsym(RTLD_NEXT, #name))

/* NULL if it is not set. */
#define KNOB(name) getenv("LBMSIM_SHIM_" #name)
