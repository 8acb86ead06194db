"""A file of saved templates, which every later version must load. Never write it again."""

from pathlib import Path

from tests.templates.sites import news
from tests.templates.test_saved import MENU, SIDEBAR, taken
from topkcrawler.templates.template_file import SavedTemplates


def test_stored_templates_find_the_boilerplate_of_a_new_page():
    templates = SavedTemplates.load(Path(__file__).with_name("templates-1.json"))
    assert taken(templates, news(9)) == MENU + SIDEBAR
