from tests.jobs.test_deploying import checkout, python
from tests.library.conftest import library

__all__ = ["checkout", "library", "python"]
