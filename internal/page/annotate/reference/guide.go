package reference

import (
	"regexp"
	"strings"

	"regstream/internal/page/annotate/prose"
	"regstream/schemas"
)

var (
	// These open a title that goes on with its subject: "Guidelines on Outsourcing".
	openers = prose.SetOf(`guidelines guideline guidance guide notice circular code convention framework directions
		direction directive rules regulations standard standards law manual document paper charter instructions treaty`)
	opensSubject = prose.SetOf("on for of against")
	inSubject    = prose.SetOf("of and for on & against to in the")
	// These end the title of a regulator's text, after its subject: "Corporate Governance Guideline".
	closers = prose.SetOf(`guidelines guideline guidance manual handbook rulebook sourcebook framework standards
		recommendations rules guide treaty`)
	// With "of", only these open a title: "Code of Conduct", but not "Notice of Appeal".
	takesOf = prose.SetOf("code charter rules")
	// A bare title after one of these is the reader's own or this document's.
	owners = prose.SetOf("this these its their your own a an")
)

// titlesWithSubjects finds "EBA Guidelines on Internal Governance", whose capitals show where it ends.
func (r reader) titlesWithSubjects(found []schemas.Reference) []schemas.Reference {
	var titles []schemas.Reference
	floor := 0
	for head := 1; head < len(r.Words); head++ {
		floor, found = r.afterUnits(found, head, floor)
		link := r.At(head + 1)
		hasSubject := opensSubject[link] && (link != "of" || takesOf[r.At(head)])
		if !hasSubject || !openers[r.At(head)] || head < floor {
			continue
		}
		start, end := r.issuerStart(head, floor), r.subjectEnd(head+2)
		if !r.isTitleCase(head) {
			start = r.plainKindStart(head, end)
		} else if link == "on" && (start < head || r.At(head-1) == "the" && r.At(head+2) != "the") {
			end = max(end, r.plainSubjectEnd(head+2))
		}
		if end > head+2 && start >= floor && !owners[r.At(start-1)] && start > 0 {
			span := r.Span(start, r.afterYear(end))
			span.End -= prose.FootnoteMark(r.At(end - 1))
			titles = append(titles, schemas.Reference{Span: span, Type: Act})
			floor, head = end, end-1
		}
	}
	return titles
}

// In a subject that has no capitals, these are the sentence's own next words.
var afterSubject = prose.SetOf(`as which that where when if unless is are was were has have shall must may should will
	can apply applies require requires provide provides set sets with under by at from also`)

// plainSubjectEnd gives the word after the subject in lower case that starts at word i, as in "Guidelines on
// outsourcing to cloud providers, which", or i if it has no clear end.
func (r reader) plainSubjectEnd(i int) int {
	const longest = 10
	if r.isTitleCase(i) || articles[r.At(i)] || owners[r.At(i)] {
		return i
	}
	end := i
	for at := i; at < i+longest; at++ {
		word := r.At(at)
		joinsClause := inSubject[word] && word != "of" && (notInTitle[r.At(at+1)] || r.startsWithCapital(at+1))
		isVerb := prose.IsParticiple(word) && !inSubject[r.At(at-1)]
		switch {
		case !r.IsWord(at), afterSubject[word], isVerb, at > i && joinsClause:
			return end
		case !inSubject[word]:
			end = at + 1
		}
	}
	return i
}

var plainKinds = prose.PhrasesOf("policy document, guidelines, guideline, guidance note, circular, master circular")

// plainKindStart gives the first word of "the [policy] document on Ferry Safety", whose kind has no capital, or 0
// if the words are no title. end is the word after the subject.
func (r reader) plainKindStart(head, end int) int {
	start := head + 1 - r.Ending(plainKinds, head+1)
	hasSubject := r.At(head+1) == "on" && r.isTitleCase(head+2) && r.isTitleCase(end-1)
	if start > head || r.At(start-1) != "the" || !hasSubject {
		return 0
	}
	return start
}

// isTitleCase is true of a word that has a capital and is not all capitals, as a heading's is.
func (r reader) isTitleCase(i int) bool {
	return r.HasCapital(i) && r.Text(i) != strings.ToUpper(r.Text(i))
}

// issuerStart goes back from a title's kind over words such as "EBA", "Master" or "United Nations".
func (r reader) issuerStart(head, floor int) int {
	start := head
	for start > max(floor, head-4) && r.isInName(start-1) {
		start--
	}
	return start
}

// subjectEnd gives the word after the capitalised subject that starts at word i, or i if there is none.
func (r reader) subjectEnd(i int) int {
	end := i
	for at := i; at < i+longestTitle; at++ {
		word := r.At(at)
		switch {
		case at > i && r.startsAnotherTitle(at):
			return end
		case r.startsWithCapital(at):
			end = at + 1
		case word == "(" && at == end && r.At(at+2) == ")" && r.continuesSubject(at+3):
			at += 2
		case word == "the" && at > i && r.At(at-1) == "and", word == "in" && r.At(at+1) == "the":
			return end
		case word == "by" && r.isTitleCase(at+1) && r.endsInPlural(at+1):
		case !inSubject[word] && (word != "-" || !r.Touches(at)):
			return end
		}
	}
	return end
}

// endsInPlural tells "Outsourcing by Ferry Operators" from "Outsourcing by Vale Bank". i is the word after "by".
func (r reader) endsInPlural(i int) bool {
	for r.startsWithCapital(i + 1) {
		i++
	}
	return strings.HasSuffix(r.At(i), "s")
}

func (r reader) continuesSubject(i int) bool {
	return r.startsWithCapital(i) || (r.At(i) == "for" && r.startsWithCapital(i+1))
}

// startsAnotherTitle is true at the "and" of "and EBA Guidelines", and at a unit's word.
func (r reader) startsAnotherTitle(i int) bool {
	if r.At(i) == "and" {
		return r.Has(openers, i+1, i+4) || r.Has(statutes, i+1, i+5)
	}
	return labelledUnits[r.At(i)] && label.MatchString(r.Text(i+1))
}

// titlesOfGuides finds "the Corporate Governance Guideline", where the text cites it.
func (r reader) titlesOfGuides(found []schemas.Reference) []schemas.Reference {
	var titles []schemas.Reference
	floor := 0
	for head := range r.Words {
		floor, found = r.afterUnits(found, head, floor)
		kind := head // the first word of the kind
		if r.At(head) == "document" && r.At(head-1) == "policy" {
			kind--
		} else if !closers[r.At(head)] || !r.isTitleCase(head) {
			continue
		}
		if kind < floor || !r.endsTitle(r.afterYear(head+1)) {
			continue
		}
		start := r.titleStart(kind, floor)
		if start < kind && r.isCited(start, nil) {
			floor = r.afterYear(head + 1)
			titles = append(titles, schemas.Reference{Span: r.Span(start, floor), Type: Act})
		}
	}
	return titles
}

var (
	standards     = prose.SetOf("iso iso/iec iec ifrs ias bs en ieee fips")
	numberedKinds = prose.SetOf(`act law decree decree-law resolution decision circular notice ordinance directive letter
		order notification`)
	serial = regexp.MustCompile(`^(?:[A-Z]{0,5}-?[A-Z]?[0-9]+(?:-[0-9]+)*[A-Z]?|\S*[A-Z0-9]/\S*[0-9])$`)
)

// numberedActs finds "ISO 27001", "Notice 632" and "Cabinet Resolution No. 10 of 2019".
func (r reader) numberedActs() []schemas.Reference {
	var acts []schemas.Reference
	floor := 0
	for i := range r.Words {
		start, end := i, 0
		switch word := r.At(i); {
		case i < floor:
		case standards[word] && r.Text(i) == strings.ToUpper(word) && prose.StartsWithDigit(r.At(i+1)):
			end = i + 2
			if standards[r.At(i-1)] && i > floor {
				start-- // "BS EN 1234"
			}
		case numberedKinds[word] && r.HasCapital(i):
			start, end = r.issuerStart(i, floor), r.afterSerial(i)
		}
		if end > 0 && r.At(start-1) != "(" || end > 0 && start < i {
			acts = append(acts, schemas.Reference{Span: r.Span(start, end), Type: Act})
			floor = end
		}
	}
	return acts
}

// afterSerial gives the word after the number that follows a word such as Circular, or 0 if none does.
func (r reader) afterSerial(kind int) int {
	number := kind + 1
	if r.At(number) == "no" {
		number = r.Skip(fullStop, number+1)
	} else if r.At(kind) != "circular" && r.At(kind) != "notice" && r.At(kind) != "resolution" {
		return 0
	}
	if r.At(number) == "(" && r.At(number+2) == ")" && number > kind+1 && prose.StartsWithDigit(r.At(number+1)) {
		number += 2
	} else if !serial.MatchString(r.Text(number)) || (kind == 0 && number == 1) {
		return 0
	}
	if r.At(number+1) == "(" && year.MatchString(r.At(number+2)) && r.At(number+3) == ")" {
		return number + 4
	}
	if r.At(number+1) == "of" {
		return r.afterYear(number + 1)
	}
	return number + 1
}

var fullStop = prose.SetOf(".")
