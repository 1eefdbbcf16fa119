package numbering

// closeCall is the difference in cost under which a reading is about half as likely as a better one, or more.
const closeCall = 0.75

// rival is a reading that lost narrowly to another, where the two came to have the same lists open.
type rival struct {
	won, lost *level // the last number of each
	earlier   *rival
}

// contest marks the numbers that the rival has in another parent, or takes for text.
func (r *rival) contest(numbers []*Number) {
	const furthest = 200 // numbers, which keeps the time linear
	won, lost := r.won, r.lost
	for range furthest {
		switch {
		case won == nil || won == lost:
			return
		case lost.place() > won.index:
			lost = lost.earlier
		default:
			isSame := lost.place() == won.index && lost.parent.place() == won.parent.place()
			if !isSame && won.mayBeContested() {
				numbers[won.index].Contested = true
			}
			won = won.earlier
		}
	}
}

// mayBeContested is false of a number such as "Article 5" or "6.2", which is cited alike under any parent, of one
// whose place the markup states, and of the next in a list: that is as sure as the list's first.
func (l *level) mayBeContested() bool {
	isNext := l.fit == Follows && l.previous.parent == l.parent
	return l.rank > Dotted && l.stated == 0 && !isNext
}
