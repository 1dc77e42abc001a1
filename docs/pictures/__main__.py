"""usage: python -m pictures NOISEBAKE [PATTERN]

Redraws the manual's pictures, or those whose names match PATTERN, and copies the presets' params into the gallery.
"""

import sys
from fnmatch import fnmatch

from pictures import keys, presets, tutorial
from pictures.drawing import save_row

if len(sys.argv) not in (2, 3):
    sys.exit(__doc__)
for name, draw in {**presets.rows(), **keys.rows(), **tutorial.rows()}.items():
    if len(sys.argv) == 2 or fnmatch(name, sys.argv[2]):
        save_row(name, draw())
presets.rewrite_params()
