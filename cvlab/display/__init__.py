"""Pictures and widgets. The numerics never import this."""

import gc

import ipywidgets  # noqa: F401
import matplotlib.figure  # noqa: F401
from IPython.core.getipython import get_ipython

if hasattr(get_ipython(), "kernel"):
    # These modules' objects last as long as the kernel. Having the garbage collector go through them
    # again and again would add a pause of a tenth of a second to a drag, and several to Run All.
    gc.freeze()
