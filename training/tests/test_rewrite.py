import random

import pytest
from fixtures import PAGES

from regstream_training.augment import epoch_pages
from regstream_training.pages import Page, Region, Role
from regstream_training.rewrite import edited, in_present_tense, variants, with_other_kinds

KINDS = ["obligation", "permission", "prohibition"]


def rewritten(text, kind):
    page = Page("d", 1, text, [], None)
    return {(variant.kind, edited(page, variant.edits).text) for variant in variants(text, kind)}


def test_a_permission_becomes_each_kind_of_prohibition():
    found = rewritten("(2) A person may sell fuel.", "permission")
    assert {text for kind, text in found if kind == "prohibition"} == {
        "(2) A person shall not sell fuel.",
        "(2) A person must not sell fuel.",
        "(2) A person may not sell fuel.",
        "(2) No person may sell fuel.",
        "(2) No person shall sell fuel.",
    }
    assert "permission" not in {kind for kind, _ in found}


def test_subtle_rewrites_have_restrictions_and_exemptions():
    text = "An officer may search a ship if it is in port."
    page = Page("d", 1, text, [], None)
    found = {(v.kind, edited(page, v.edits).text) for v in variants(text, "permission", subtle=True)}
    assert found - rewritten(text, "permission") >= {
        ("prohibition", "An officer may only search a ship if it is in port."),
        ("prohibition", "Only an officer may search a ship if it is in port."),
        ("obligation", "An officer shall not fail to search a ship if it is in port."),
    }


def test_a_negative_subject_loses_its_no():
    found = rewritten("No officer shall accept a gift.", "prohibition")
    assert ("permission", "An officer may accept a gift.") in found
    assert ("permission", "An officer shall not be required to accept a gift.") in found
    assert ("obligation", "An officer must accept a gift.") in found


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("A firm must report, and may appeal.", "obligation"),
        ("This Part shall not apply to banks.", "permission"),
        ("Nothing in this Act shall prevent a sale.", "permission"),
        ("The fee shall not exceed 5%.", "prohibition"),
        ("A firm may only use its own name.", "prohibition"),
        ("A bank shall mean a deposit taker.", "definition"),
    ],
)
def test_what_a_word_would_not_simply_reverse_is_left_alone(text, kind):
    assert variants(text, kind) == []


def test_labels_move_with_the_text():
    text = "Duties\nThe board shall specify limits.\nFirms must be insured.\nPage 2"
    regions = [Region(7, 38, "obligation", ""), Region(39, 61, "obligation", "")]
    page = in_present_tense(Page("d", 1, text, regions, [Role(0, 6, "heading"), Role(62, 68, "furniture")]))
    assert [page.text[span.start : span.end] for span in (*page.regions, *page.roles)] == [
        "The board specifies limits.",
        "Firms are insured.",
        "Duties",
        "Page 2",
    ]


def test_a_rewritten_region_has_its_new_kind():
    page = Page("d", 1, "A bank may lend.", [Region(0, 16, "permission", "")], None)
    for seed in range(20):
        other = with_other_kinds(page, random.Random(seed), share=1)
        forbids = "not" in other.text or other.text.startswith("No ")
        assert other.regions == [Region(0, len(other.text), "prohibition" if forbids else "obligation", "")]


def test_every_region_of_an_epoch_is_whole_words_in_order():
    for page in epoch_pages(PAGES * 30, KINDS, random.Random(1)):
        edges = [edge for region in page.regions for edge in (region.start, region.end)]
        assert edges == sorted(edges)
        for region in page.regions:
            own, padded = page.text[region.start : region.end], f" {page.text} "
            assert own == own.strip()
            assert (padded[region.start] + padded[region.end + 1]).isspace()


def test_no_kind_is_made_that_the_model_lacks():
    page = Page("d", 1, "A bank must lend.", [Region(0, 17, "obligation", "")], None)
    shown = epoch_pages([page] * 100, ["obligation", "advice"], random.Random(1))
    assert {region.kind for page in shown for region in page.regions} == {"obligation"}
