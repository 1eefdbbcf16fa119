// Package amend reads the instructions by which a document changes other instruments, as the EU, the UK, the US and the
// Commonwealth draft them.
//
// An instruction is read in the setting that its lead-ins give. Under "Directive 2015/849 is amended as follows" and
// "Article 3 is amended as follows", "point (4) is deleted" deletes Article 3(4) of that directive. With no instrument
// in sight, no sentence is an instruction.
package amend

import (
	"regexp"
	"slices"
	"strings"

	"regstream/internal/document/tree"
	"regstream/internal/text/citation"
	"regstream/schemas"
)

// Names gives the instrument that a short name such as "the principal Act" stands for in the document.
type Names func(short string) (citation.Instrument, bool)

// setting is what lead-ins have said: the instrument, and the place in it.
type setting struct {
	instrument citation.Instrument
	path       path
	end        int // the clause after the last that it holds for
}

type reader struct {
	clauses []*tree.Clause
	ends    []int // the clause after each one's last descendant
	names   Names

	settings []setting           // from the outermost
	last     citation.Instrument // that was said to be amended
	lastPath path                // of the last instruction, for "in that rule"
}

// Find gives the amendments of each clause that is an instruction, by its index.
func Find(clauses []*tree.Clause, names Names) map[int][]schemas.Amendment {
	r := reader{clauses: clauses, ends: endsOf(clauses), names: names}
	found := map[int][]schemas.Amendment{}
	for i := 0; i < len(clauses); {
		if !isOwnText(clauses[i]) {
			i++
			continue
		}
		for len(r.settings) > 0 && r.settings[len(r.settings)-1].end <= i {
			r.settings = r.settings[:len(r.settings)-1]
		}
		text, next := r.sentenceAt(i)
		amendments, next := r.read(i, text, next)
		if amendments != nil {
			found[i] = amendments
		}
		i = next
	}
	return found
}

func endsOf(clauses []*tree.Clause) []int {
	ends := make([]int, len(clauses))
	for i, c := range slices.Backward(clauses) {
		ends[i] = max(ends[i], i+1)
		if c.Parent != tree.NoParent {
			ends[c.Parent] = max(ends[c.Parent], ends[i])
		}
	}
	return ends
}

func isRunningText(c *tree.Clause) bool {
	return c.Role == schemas.RoleParagraph || c.Role == schemas.RoleHeading
}

func isOwnText(c *tree.Clause) bool { return isRunningText(c) && !c.Quoted && !c.Translation }

var endsInWord = regexp.MustCompile(`\p{Ll}$`)

// sentenceAt gives a clause's words, with the next one's if the tree has cut a sentence in two, and the clause after.
func (r *reader) sentenceAt(i int) (text string, next int) {
	const reach = 3 // clauses, past a page's header
	c := r.clauses[i]
	text = c.Text[c.Lead:]
	if c.Role == schemas.RoleHeading || !endsInWord.MatchString(text[max(len(text)-4, 0):]) {
		return text, i + 1
	}
	for next := i + 1; next < min(i+reach, len(r.clauses)); next++ {
		rest := r.clauses[next]
		if rest.Text == strings.ToUpper(rest.Text) || !isRunningText(rest) {
			continue
		}
		if rest.Number == "" && rest.Role == schemas.RoleParagraph && !rest.Quoted && !isItemEnd(text) {
			return text + " " + rest.Text, next + 1
		}
		break
	}
	return text, i + 1
}

func isItemEnd(text string) bool {
	return strings.HasSuffix(text, "; and") || strings.HasSuffix(text, "; or")
}

var amendingHeading = regexp.MustCompile(`^Amendments? (?:to|of) `)

// read takes the sentence of clause i, which ends before clause next. It gives the clause to go on from.
func (r *reader) read(i int, text string, next int) ([]schemas.Amendment, int) {
	if amendingHeading.MatchString(text) && r.clauses[i].Role == schemas.RoleHeading {
		r.readHeading(text)
		return nil, next
	}
	s, ok := parse(text, r.last.Name != "")
	if !ok {
		return nil, next
	}
	here, ok := r.settingOf(s)
	if !ok {
		return nil, next
	}
	if s.edits == nil {
		r.open(i, next, here, s)
		return nil, next
	}
	var quoted []*tree.Clause
	if s.announcesText {
		quoted, next = r.newText(i, next)
	}
	r.lastPath = here.path
	if s.isRepeal() {
		return repeals(s, here), next
	}
	r.last = here.instrument
	var amendments []schemas.Amendment
	for _, e := range s.edits {
		amendments = append(amendments, e.amendment(here, quoted))
	}
	return amendments, next
}

// readHeading takes the instrument of "Amendments to the 2012 Regulations".
func (r *reader) readHeading(text string) {
	if named := citation.Instruments(text); len(named) == 1 {
		r.last = r.inFull(named[0])
	}
}

func (r *reader) inFull(named citation.Instrument) citation.Instrument {
	if full, ok := r.names(named.Name); ok {
		return full
	}
	return named
}

// settingOf puts a sentence in its place. It is false if no instrument is in sight.
func (r *reader) settingOf(s sentence) (here setting, ok bool) {
	here.instrument = r.last
	if len(r.settings) > 0 {
		here = r.settings[len(r.settings)-1]
	}
	named := here.instrument
	switch full, isDefined := r.names(s.shortName); {
	case s.instruments != nil:
		named = r.inFull(s.instruments[len(s.instruments)-1])
	case isDefined:
		named = full
	case named.Name == "" && !isInitials(s.shortName):
		named.Name = s.shortName
	}
	if s.instruments != nil || named.Name != here.instrument.Name {
		here = setting{instrument: named}
	}
	if s.thatUnit != "" {
		here.path = r.lastPath.upTo(s.thatUnit)
	}
	here.path = here.path.with(s.place)
	hasSubject := len(here.path) > 0 || s.instruments != nil || s.shortName != "" || len(r.settings) > 0
	return here, named.Name != "" && (hasSubject || slices.ContainsFunc(s.edits, edit.namesUnit))
}

// isInitials is true of "the FAA", which is an instrument only if the document says so.
func isInitials(shortName string) bool {
	word := shortName[strings.LastIndex(shortName, " ")+1:]
	return word == strings.ToUpper(word)
}

// open makes a lead-in's setting hold for its items, or else for the clauses after it in its own unit.
func (r *reader) open(i, next int, here setting, s sentence) {
	here.end = r.ends[i]
	if here.end <= next {
		here.end = next
		if parent := r.clauses[i].Parent; parent != tree.NoParent {
			here.end = r.ends[parent]
		}
	}
	r.settings = append(r.settings, here)
	r.lastPath = here.path
	if s.saysAmended {
		r.last = here.instrument
	}
}

// newText gives the clauses that an instruction announces, and the clause after them. They are those that are marked as
// quoted, or else all that it has under it.
func (r *reader) newText(i, next int) (quoted []*tree.Clause, after int) {
	var unmarked []*tree.Clause
	after = next
	for ; after < len(r.clauses); after++ {
		c := r.clauses[after]
		switch {
		case c.Quoted:
			quoted = append(quoted, c)
		case after >= r.ends[i], quoted != nil && c.Number != "":
			return firstOf(quoted, unmarked), after
		case isRunningText(c) || c.Role == schemas.RoleRow:
			unmarked = append(unmarked, c)
		}
	}
	return firstOf(quoted, unmarked), after
}

func firstOf(quoted, unmarked []*tree.Clause) []*tree.Clause {
	if quoted != nil {
		return quoted
	}
	return unmarked
}

// repeals gives an amendment for each instrument that a sentence ends.
func repeals(s sentence, here setting) []schemas.Amendment {
	instruments := s.instruments
	if len(instruments) < 2 {
		instruments = []citation.Instrument{here.instrument}
	}
	var all []schemas.Amendment
	for _, ended := range instruments {
		all = append(all, schemas.Amendment{
			Instrument: ended.Name, Identifier: ended.Identifier, Action: schemas.ActionRepeal,
		})
	}
	return all
}
