package version

// Doubtful reports whether the pages may be of two publications, so that more of either may follow. That is so if they
// have no publication_id, and a page has come with two texts or their dates vary.
func (v *Version) Doubtful() bool {
	return v.datesVary() || len(v.conflicts().numbers) > 0
}

// Mixed reports whether the latest copies of the pages may be of different publications.
func (v *Version) Mixed() bool {
	found := v.conflicts()
	if found.unclaimedPage {
		return true
	}
	for _, number := range found.numbers {
		if found.lastTexts[number] == "" {
			return true
		}
		// With no page count, a first page starts the text again, and would drop a page that came before it.
		if v.count == 0 && !found.sinceFirstPage[number] {
			return true
		}
	}
	return false
}

// conflicts says how the pages of a version with no publication_id disagree.
type conflicts struct {
	// numbers lists the pages that came with two texts.
	numbers []int
	// lastTexts has the last publication's texts, by page. A publication is taken to begin with a page that the one
	// before it had with another text.
	lastTexts map[int]string
	// sinceFirstPage has the pages that came since the last repeat of page 1, or all of them if there was none.
	sinceFirstPage map[int]bool
	// unclaimedPage is set if a page came for the first time after a second publication began. It may be of either.
	unclaimedPage bool
}

func (v *Version) conflicts() conflicts {
	if v.HasPublicationID() {
		return conflicts{}
	}
	found := conflicts{lastTexts: map[int]string{}, sinceFirstPage: map[int]bool{}}
	firstTexts := map[int]string{}
	begunTwice := false
	for _, page := range v.Pages {
		if page.Text == "" { // it was stored with no hash
			continue
		}
		firstText, isRepeat := firstTexts[page.Number]
		switch {
		case !isRepeat:
			firstTexts[page.Number] = page.Text
			found.unclaimedPage = found.unclaimedPage || (begunTwice && len(found.numbers) > 0)
		case firstText != page.Text:
			found.numbers = append(found.numbers, page.Number)
		}
		if isRepeat && page.Number == 1 {
			begunTwice = true
			clear(found.sinceFirstPage)
		}
		found.sinceFirstPage[page.Number] = true
		if text, ok := found.lastTexts[page.Number]; ok && text != page.Text {
			clear(found.lastTexts)
		}
		found.lastTexts[page.Number] = page.Text
	}
	return found
}
