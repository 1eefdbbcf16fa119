import numpy as np
import pytest

from regstream_training.denial import with_denial

KINDS = ["obligation", "permission", "prohibition"]


def kind_of(text, believed, kinds=KINDS):
    scores = np.array([-1.0 if kind == believed else -3.0 for kind in kinds])
    return kinds[with_denial(scores, kinds, text).argmax()]


@pytest.mark.parametrize(
    ("text", "want"),
    [
        ("No person may trade.", "prohibition"),
        ("(4) Subject to s. 3, no broker who is suspended under r. 12.5 (b), or its agent,\nmay trade.", "prohibition"),
        ("7.2 No officer of a bank, while on leave, may sign.", "prohibition"),
        ("From 1 May 2031, no firm may trade.", "prohibition"),
        ("If, after a week, no reply comes, the Office may act.", "permission"),
        ("A person may trade.", "permission"),
        ("Where no objection arrives, a firm may proceed.", "permission"),
        ("No fee is payable, and the Office may waive costs.", "permission"),
        ("No later than 1 June, a firm may object.", "permission"),
        ("No appeal exists. The Office may review a case.", "permission"),
        ("No firm need report, but it may do so.", "permission"),
        ("Notice No 5 applies, and a firm may rely on it.", "permission"),
    ],
)
def test_a_negative_subject_turns_a_permission_into_a_prohibition(text, want):
    assert kind_of(text, "permission") == want


@pytest.mark.parametrize(
    ("text", "want"),
    [
        ("20. A resident may receive visitors.", "permission"),
        ("(4)(a) From 1 May 2031, a firm may lend and may borrow.", "permission"),
        ("(2) No operator is required to keep a copy.", "permission"),
        ("Nothing in this Part prevents a firm from lending.", "permission"),
        ("No person who is required to register may trade.", "prohibition"),
        ("Nothing in a report shall be disclosed.", "prohibition"),
        ("A firm may not lend.", "prohibition"),
        ("Only a nurse may give an injection.", "prohibition"),
        ("Neither party may appeal.", "prohibition"),
        ("Lending is prohibited, as the Office may direct.", "prohibition"),
        ("A firm shall stop lending, as the Office may direct.", "prohibition"),
        ("(b) of the Board may trade.", "prohibition"),
        ("A firm may lend to its staff", "prohibition"),
    ],
)
def test_a_waiver_or_a_may_that_nothing_denies_is_no_prohibition(text, want):
    assert kind_of(text, "prohibition") == want


def test_other_kinds_stand():
    assert kind_of("No person may trade.", "obligation") == "obligation"
    assert kind_of("No person may trade.", "permission", ["permission", "right"]) == "permission"
    assert kind_of("A person may trade.", "prohibition", ["prohibition", "right"]) == "prohibition"
