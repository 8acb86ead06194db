"""scrapyd-deploy builds its egg by running this file. The project is described in pyproject.toml."""

from setuptools import find_packages, setup

setup(
    # pyproject.toml can either find packages or list them, and models/ and spiders/ cannot be found.
    packages=[*find_packages(include=["topkcrawler*"]), "topkcrawler.models", "topkcrawler.spiders"],
    # scrapyd-deploy uses whatever setuptools is installed, and no form of `license` in pyproject.toml suits
    # both the old releases and the new.
    license="MIT",
)
