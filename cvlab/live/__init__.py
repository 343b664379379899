"""Pictures and widgets. The numerics never import this."""

import gc

from IPython.core.getipython import get_ipython

if hasattr(get_ipython(), "kernel"):
    # Imported modules last as long as the kernel. Having the garbage collector go through their objects
    # again and again would add a pause of a tenth of a second to a drag, and several to Run All.
    gc.set_threshold(20_000)
    import ipywidgets  # noqa: F401
    import matplotlib.figure  # noqa: F401

    gc.freeze()
