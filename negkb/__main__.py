import sys

from negkb.cli import main

sys.exit(main())
