"""The features that training weighs, by family. `benchmarks.accuracy --without` measures one's gain.

lists/features/ computes others too, for the ranker files that name them.
"""

from collections.abc import Collection
from typing import NamedTuple

from topkcrawler.lists.features.members import MemberLayout
from topkcrawler.lists.select_winner import LEADING_FEATURES


class Family(NamedTuple):
    """Names, split at spaces."""

    candidates: str = ""
    member_values: str = ""
    member_keys: str = ""


FAMILIES = {
    "length": Family(
        "has_k_items numbered_to_k k_is_telling text_covered_by_k sure_title_of_k likely_selection_near_k "
        "nearly_k_items short_of_k beyond_k meets_open_k length very_short length_stated"
    ),
    "numbering": Family(
        "steady_numbers numbered_throughout numbered_headings numbers_skip partly_numbered numbering_goes_on "
        "numbered_by_section one_of_numbered_sections",
        "numbered",
    ),
    "members": Family(
        "whole_group rules_agree selections_agree holes_among_headings strays items_left_out weakest_member "
        "clear_items_left_out likely_selection unlikely_selection members_are_items part_of_a_likely_list"
    ),
    "extent": Family(
        "text_covered_against_rivals starts_at written_about all_subheadings line_below",
        "section_text section_blocks child_headings after_title",
    ),
    "regularity": Family(
        "uneven_sections uneven_blocks thinnest_section odd_section odd_one_in stray_end duplicates "
        "goes_on_in_another_form same_next_block same_sibling same_separator",
        member_keys="path look inline_path level section sibling next_block separator first_word",
    ),
    "markup": Family(
        "heading all_set_apart later_line nested_list_item link_lead starts_with_link jumps teaser "
        "linked_teasers links_away",
        "heading top_heading bold all_bold long_line starts_with_link image_before teaser",
    ),
    "margins": Family(
        "in_margin in_aside in_questions in_control in_contents any_sponsored", "in_margin sponsored"
    ),
    "tables": Family(
        "cell naming_cell header_cell under_concept_header beside_concept_header ranking_table "
        "title_names_another_table ranking_named_by_title joins_unlike_tables joins_unlike_rankings",
        "naming_cell header_cell corner_cell",
    ),
    "wording": Family(
        "figure label question stock_heading any_stock_heading plural capitals award calendar short_name "
        "credits_author recurring_lead",
        "word_count figure label question asks stock_heading closing advice award gerund plural capitals "
        "imperative short_name introduces recurring_lead",
    ),
    "names": Family(
        "coined name_words discussed all_named_below prose_names_it prose_names_it_most twin_lists "
        "declared_item declared_length",
        "coined name_words opens_with_name discussed echoed name_recurs_below named_in_table "
        "named_in_heading named_in_line named_in_prose declared_item",
    ),
    "promise": Family(
        "promises_names names_for_no_k names_as_promised names_one advice_as_promised advice_for_names "
        "clauses_for_names aspects_for_names calendar_for_one_answer title_asks_for_one_answer",
        "names_concept title_share announces",
    ),
    "above": Family(
        "stock_heading_above asks_above title_share_above announces_above states_k_above title_echoed_above "
        "lead_in_points_to_it lead_in_announces_it",
        "stock_heading_above closing_above award_above names_concept_above",
    ),
    "below": Family(
        "verdict_below prose_below all_with_prose starts_with_link_below",
        "image_after_below label_below subheading_below",
    ),
    "title": Family(
        "title_confidence title_log_odds title_leads_with_ranking title_is_personal title_is_of_a_guide "
        "title_length title_names_one_abstraction"
    ),
    "page": Family("no_k shop_phrases page_is_forum page_is_offer"),
}


class FeatureSet(NamedTuple):
    candidates: list[str]
    members: MemberLayout


def feature_set(without: Collection[str] = ()) -> FeatureSet:
    kept = [family for name, family in FAMILIES.items() if name not in without]
    candidates, values, keys = (" ".join(names).split() for names in zip(*kept, strict=True))
    return FeatureSet([*LEADING_FEATURES, *candidates], MemberLayout(values, keys))
