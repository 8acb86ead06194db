"""scrapyd-deploy builds its egg by running this file. The project is described in pyproject.toml."""

from setuptools import setup

# scrapyd-deploy uses whatever setuptools is installed, and no form of `license` in pyproject.toml suits
# both the old releases and the new.
setup(license="MIT")
