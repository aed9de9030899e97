import sys

from htcondor_exporter.cli import main

sys.exit(main())
