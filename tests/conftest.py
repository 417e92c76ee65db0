import json

import pytest
from filelock import FileLock
from hypothesis import HealthCheck, settings

from tests.command import smoothcheck

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=60,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if "paper_report" in getattr(item, "fixturenames", ()):
            item.add_marker(pytest.mark.slow)


@pytest.fixture(scope="session")
def paper_report(request, tmp_path_factory):
    """The folder of the whole default review. It is written once, however many workers ask."""
    base = tmp_path_factory.getbasetemp()
    folder = (base.parent if hasattr(request.config, "workerinput") else base) / "paper-report"
    with FileLock(f"{folder}.lock"):
        if not (folder / "report.json").exists():
            done = smoothcheck("review", "--json", "--out", folder)
            in_error = [c for c in json.loads(done.stdout)["claims"] if c["verdict"] == "error"]
            assert done.returncode == 0, in_error
    return folder
