"""Makes this machine look like another. The files of tests/shims list their knobs."""

import os


def shim(lbmsim, name, **knobs):
    """An environment for the program, as in `lbmsim("devices", env=shim(lbmsim, "opencl", type="gpu"))`."""
    library = lbmsim.program.parent / "tests" / f"libshim_{name}.so"
    assert library.exists()
    # AddressSanitizer would insist on being loaded first.
    sanitizer = os.environ.get("ASAN_OPTIONS", "") + ":verify_asan_link_order=0"
    settings = {f"LBMSIM_SHIM_{knob.upper()}": str(value) for knob, value in knobs.items()}
    return {"LD_PRELOAD": str(library), "ASAN_OPTIONS": sanitizer} | settings
