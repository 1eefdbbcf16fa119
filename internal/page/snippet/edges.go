package snippet

import "regstream/internal/text/marker"

// The tokens at each end of a snippet that say whether it runs over the page's edge.
const flagTokens = 8

// flags says whether a snippet comes from the page before, and whether it goes on to the next.
func (b boundaries) flags(r run) (continued, continues bool) {
	continued, continues = b.openAtStart(r), b.openAtEnd(r)
	if head, ok := b.page.Heads["continued"]; ok {
		continued = run{r.first, min(r.first+flagTokens, r.end)}.mean(head, "yes") > 0.5
	}
	if head, ok := b.page.Heads["continues"]; ok {
		continues = run{max(r.end-flagTokens, r.first), r.end}.mean(head, "yes") > 0.5
	}
	return continued, continues
}

// openAtStart and openAtEnd stand in for a model with no heads for it: a snippet runs over the page's edge if it
// reaches that edge without a tag that closes it. With no E tag, that is without a final stop.
func (b boundaries) openAtStart(r run) bool { return r.first == 0 && b.begins(r) <= 0.5 }

func (b boundaries) openAtEnd(r run) bool {
	if r.end < len(b.page.Tokens.End) {
		return false
	}
	if b.hasEnd {
		return b.ends(r) <= 0.5
	}
	return b.page.Text[b.page.Tokens.End[r.end-1]-1] != '.'
}

// withoutNumber takes the page's last line off its last snippet, if that line is plainly the page's number.
func (p Page) withoutNumber(runs []run) []run {
	if len(runs) == 0 || runs[len(runs)-1].end < len(p.Tokens.Start) {
		return runs
	}
	last := &runs[len(runs)-1]
	lineStart := last.end - 1
	for lineStart > last.first && !p.Tokens.OpensLine[lineStart] {
		lineStart--
	}
	line := string(p.Text[p.Tokens.Start[lineStart]:p.Tokens.End[last.end-1]])
	if number, _ := marker.ReadPageNumber(line); number.Plain && lineStart > last.first {
		last.end = lineStart
	}
	return runs
}
