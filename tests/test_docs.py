import re
import subprocess
import sys

import pytest
from conftest import SAMPLES


@pytest.mark.parametrize("name", ["README.md", "docs/library.md"])
def test_the_python_examples_run(name, tmp_path):
    (tmp_path / "samples").symlink_to(SAMPLES)
    script = "\n".join(re.findall(r"```python\n(.*?)```", (SAMPLES.parent / name).read_text("utf-8"), re.DOTALL))
    result = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, capture_output=True, text=True)
    assert (result.stderr, bool(result.stdout)) == ("", True)
