"""The citation that a publisher's markup gives to each piece of its text, for the four formats of data/structured."""

import gzip
import re
from collections.abc import Callable, Iterator
from pathlib import Path
from xml.etree.ElementTree import Element, fromstring

# Takes an element and the numbers around it, and gives the numbers inside it. Outside any section there are none.
Numbers = Callable[[Element, tuple[str, ...]], tuple[str, ...]]


def name(element: Element) -> str:
    return element.tag.rpartition("}")[2]


def text_of(element: Element | None) -> str:
    return "" if element is None else " ".join("".join(element.itertext()).split())


def child(element: Element, *names: str) -> Element | None:
    return next((c for c in element if name(c) in names or set(c.get("class", "").split()) & set(names)), None)


def with_label(numbers: tuple[str, ...], label: str) -> tuple[str, ...]:
    bare = label.strip("(). *")
    return (*numbers, bare) if re.fullmatch(r"[\w.]{1,10}", bare) else numbers


def canada(element: Element, numbers: tuple[str, ...]) -> tuple[str, ...]:
    units = ("Subsection", "Paragraph", "Subparagraph", "Clause") if numbers else ("Section",)
    return with_label(numbers, text_of(child(element, "Label"))) if name(element) in units else numbers


def new_zealand(element: Element, numbers: tuple[str, ...]) -> tuple[str, ...]:
    units = ("subprov", "label-para") if numbers else ("prov",)
    return with_label(numbers, text_of(child(element, "label"))) if name(element) in units else numbers


def cfpb(element: Element, numbers: tuple[str, ...]) -> tuple[str, ...]:
    if name(element) == "section" and element.get("label"):
        return (element.get("label", "").replace("-", "."),)
    return with_label(numbers, element.get("marker", "").replace("none", "")) if numbers else numbers


def eu(element: Element, numbers: tuple[str, ...]) -> tuple[str, ...]:
    if article := re.fullmatch(r"art_(\w+)", element.get("id", "")):
        return (article[1],)
    if not numbers:
        return numbers
    if paragraph := re.fullmatch(r"\d{3}\.0*(\d+)", element.get("id", "")):
        return (*numbers, paragraph[1])
    label = child(element, "td") if name(element) == "tr" else child(element, "no-parag", "grid-list-column-1")
    return with_label(numbers, text_of(label))


FORMATS: dict[str, Numbers] = {"canada": canada, "new-zealand": new_zealand, "us-cfpb": cfpb, "eu": eu}
OUTSIDE = ("Schedule", "schedule", "schedule.group", "appendix", "interpretations", "analysis")


def pieces(element: Element, inside: Numbers, numbers: tuple[str, ...]) -> Iterator[tuple[str, tuple[str, ...]]]:
    if name(element) in OUTSIDE:
        yield text_of(element), ()
        return
    numbers = inside(element, numbers)
    yield element.text or "", numbers
    paragraph = numbers
    for own in element:
        # In a consolidated EU text, a paragraph's later subparagraphs and points are its siblings.
        opens = inside is eu and child(own, "no-parag") is not None
        yield from pieces(own, inside, numbers if opens else paragraph)
        if opens:
            paragraph = eu(own, numbers)
        yield own.tail or "", numbers


def cited_text(path: Path) -> list[tuple[str, tuple[str, ...]]]:
    markup = gzip.decompress(path.read_bytes()).replace(b"&nbsp;", b" ")
    return list(pieces(fromstring(markup), FORMATS[path.parent.name], ()))
