"""Where the bundle starts."""

import os
import sys

from thenq.cli import main
from thenq.system import launch

launch.restore_environment()
# Only the app itself is worth a login shell, and a start from a terminal has the user's PATH already.
if sys.argv[1:] in ([], ["serve"], ["start", "--here"]) and not os.isatty(0):
    launch.add_login_path()
main()
