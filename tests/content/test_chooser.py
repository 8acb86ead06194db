from topkcrawler.content.chooser import Chooser, Proposal

WEIGHTS = {"label": 2, "tag": 1, "prose": -1, "sure": 2}


def test_a_source_that_most_items_share_is_preferred():
    proposals = [
        [Proposal("a", "label"), Proposal("b", "tag")],
        [Proposal("c", "tag")],
        [Proposal("d", "tag")],
    ]
    assert Chooser(WEIGHTS, agreement=0).choose(proposals) == ["a", "c", "d"]
    assert Chooser(WEIGHTS, agreement=2).choose(proposals) == ["b", "c", "d"]


def test_an_item_does_not_support_itself():
    chooser, weak = Chooser(WEIGHTS, agreement=3), [Proposal("a", "prose")]
    assert chooser.choose([weak * 5, [], []]) == [None] * 3
    assert chooser.choose([weak, weak, []]) == ["a", "a", None]


def test_evidence_in_other_items_counts_if_it_is_pooled():
    proposals = [[Proposal("a", "prose")], [Proposal("b", "prose", ["sure"])]]
    assert Chooser(WEIGHTS, agreement=0).choose(proposals) == [None, "b"]
    assert Chooser(WEIGHTS, agreement=0, pooling=1).choose(proposals) == ["a", "b"]


def test_where_few_items_have_a_value_only_a_convincing_one_counts():
    chooser = Chooser(WEIGHTS, agreement=0, convincing={"label"})
    proposals = [[Proposal("a", "label")], [Proposal("b", "tag")]]
    assert chooser.choose(proposals) == ["a", "b"]
    assert chooser.choose([*proposals, *[[]] * 8])[:2] == ["a", None]
