import pytest

from tests.server import Installation


@pytest.fixture
def install(tmp_path):
    made = []

    def new(**options):
        made.append(Installation(tmp_path / f"installation{len(made)}", **options))
        return made[-1]

    yield new
    for installation in made:
        installation.stop()


@pytest.fixture
def installation(install):
    return install()
