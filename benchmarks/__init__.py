"""`python -m benchmarks`. It drives the product with the tests' `support` package."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent.parent / "tests"))
