"""Where the app's own files are."""

from pathlib import Path

PACKAGE = Path(__file__).parent.parent
# A wheel carries app.py, pages/ and sample_data/ inside the package; a clone has them beside it.
APP_FOLDER = PACKAGE / "bundled" if (PACKAGE / "bundled").is_dir() else PACKAGE.parent
SAMPLE_DATA = APP_FOLDER / "sample_data"
