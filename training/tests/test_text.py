import json
import random
from dataclasses import replace

import pytest
from fixtures import PAGES, ROOT, golden_tokens

from regstream_training.collage import collages, whole_regions
from regstream_training.evaluate import score
from regstream_training.excerpt import excerpts
from regstream_training.pages import DEFAULT_ONTOLOGY, InputError, read_ontology, read_pages
from regstream_training.reflow import reflow


def test_tokens_and_windows_match_the_golden_file_that_go_is_held_to():
    assert golden_tokens() == json.loads((ROOT / "testdata/golden/tokens.json").read_text())


def test_reflow_changes_only_white_space_and_keeps_offsets():
    page = PAGES[0]
    texts = {reflow(page, random.Random(seed)).text for seed in range(100)}
    assert len(texts) > 10
    for text in texts:
        assert text.replace("\n", " ") == page.text.replace("\n", " ")


def test_a_collage_keeps_each_regions_text_and_label_and_one_theme():
    originals = {(page.text[r.start : r.end], r.kind, r.label) for page in PAGES for r in page.regions}
    made = collages(whole_regions(PAGES), 20, random.Random(1))
    assert len(made) == 20
    for page in made:
        assert {(page.text[r.start : r.end], r.kind, r.label) for r in page.regions} <= originals
        assert len({r.label.split("-")[0] for r in page.regions}) == 1


def test_half_a_region_counts_for_region_f1_but_not_exact_f1():
    page = replace(PAGES[0], regions=PAGES[0].regions[:2])
    first, second = page.regions
    found = [replace(first, kind="penalty"), replace(second, end=second.end - 40), replace(first, start=0, end=10)]
    figures = score([page], [found])
    assert (figures["region_f1"], figures["exact_f1"], figures["kind"], figures["topic"]) == (0.8, 0.4, 0.5, 1)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"end": 99}, "pages.jsonl:2: the region 0-99 is outside the text"),
        ({"label": "aml-no-such"}, "pages.jsonl:2: the label 'aml-no-such' on d page 1 is not in the ontology"),
    ],
)
def test_a_bad_label_is_named_with_its_line(tmp_path, change, message):
    region = {"start": 0, "end": 4, "kind": "obligation", "label": "aml-cdd-measures"} | change
    path = tmp_path / "pages.jsonl"
    path.write_text("\n" + json.dumps({"document_id": "d", "page_number": 1, "text": "text", "regions": [region]}))
    with pytest.raises(InputError, match=message):
        read_pages(path, read_ontology(DEFAULT_ONTOLOGY))


def test_an_excerpts_regions_are_parts_of_real_ones_and_say_where_they_were_cut():
    real = [(page.text[region.start : region.end], region) for page in PAGES for region in page.regions]
    made = [(page.text[r.start : r.end], r) for page in excerpts(PAGES, 200, random.Random(1)) for r in page.regions]
    for text, region in made:
        whole, source = next((whole, r) for whole, r in real if text in whole and r.label == region.label)
        assert region.continued == (source.continued or not whole.startswith(text))
        assert region.continues == (source.continues or not whole.endswith(text))
    assert {(r.continued, r.continues) for _, r in made} >= {(False, False), (True, False), (False, True)}
