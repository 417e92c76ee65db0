import pytest

from verify import read_report


@pytest.fixture(scope="session")
def report(paper_report):
    return read_report(paper_report / "report.json")
