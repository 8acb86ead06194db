from tests.library.conftest import library, no_search_service

__all__ = ["library", "no_search_service"]
