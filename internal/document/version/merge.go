package version

import (
	"maps"
	"slices"

	"regstream/schemas"
)

// Sort gives the versions among a document's results, each as Merge does, and whether any is mixed.
func Sort(results []*schemas.PageResult) (versions [][]*schemas.PageResult, mixed bool) {
	pages := make([]Page, len(results))
	for i, result := range results {
		pages[i] = Describe(result)
	}
	for _, v := range Group(pages) {
		var own []*schemas.PageResult
		for _, i := range v.Indexes {
			own = append(own, results[i])
		}
		versions = append(versions, Merge(own))
		mixed = mixed || v.Mixed()
	}
	return versions, mixed
}

// Merge gives the pages of one version as they now stand, in the order of their numbers. It takes them in the order
// that they came.
func Merge(results []*schemas.PageResult) []*schemas.PageResult {
	var merged []*schemas.PageResult
	start := 0
	hasFirstPage := false
	for i, page := range results {
		if page.PageNumber == 1 && hasFirstPage { // which may begin another publication
			merged = Join(merged, latestCopies(results[start:i]))
			start = i
		}
		hasFirstPage = hasFirstPage || page.PageNumber == 1
	}
	return Join(merged, latestCopies(results[start:]))
}

// Join gives a version's pages once more have come. These correct or complete the known ones, unless they are a new
// publication. It takes both as Merge gives them.
func Join(known, more []*schemas.PageResult) []*schemas.PageResult {
	if isNewPublication(known, more) {
		return more
	}
	return latestCopies(slices.Concat(known, more))
}

// isNewPublication reports whether pages with no publication_id start their version's text again. A first page does,
// unless its count shows that the known pages still belong with it.
func isNewPublication(known, more []*schemas.PageResult) bool {
	if !startsAtFirstPage(known) || !startsAtFirstPage(more) {
		return false
	}
	first := more[0]
	if first.PublicationID != "" || cameBefore(first, known[0]) {
		return false
	}
	count := PageCount(more)
	if count > 0 && count != PageCount(known) {
		return true
	}
	return (count == 0 || first.Replace) && ChangesText(known, more)
}

// ChangesText reports whether any page has another text than the known page of its number.
func ChangesText(known, more []*schemas.PageResult) bool {
	knownPages := byNumber(known)
	return slices.ContainsFunc(more, func(page *schemas.PageResult) bool {
		other := knownPages[page.PageNumber]
		return other != nil && other.Text != page.Text
	})
}

// Belonging picks out of replayed pages with no publication_id those that belong with the known ones: the same pages
// again, and pages that were sent among them and came late. The others are of publications that were replaced or held.
func Belonging(known, replayed []*schemas.PageResult) []*schemas.PageResult {
	knownPages := byNumber(known)
	count := PageCount(known)
	var belonging []*schemas.PageResult
	for _, page := range replayed {
		if other := knownPages[page.PageNumber]; other != nil {
			if SamePage(page, other) {
				belonging = append(belonging, page)
			}
			continue
		}
		beforeTheLast := slices.ContainsFunc(known, func(other *schemas.PageResult) bool {
			return cameBefore(page, other)
		})
		beforeTheFirst := count == 0 && startsAtFirstPage(known) && cameBefore(page, known[0])
		if page.PageCount == count && beforeTheLast && !beforeTheFirst {
			belonging = append(belonging, page)
		}
	}
	return belonging
}

// SamePage reports whether two results are of the same text and metadata, whenever they were published.
func SamePage(a, b *schemas.PageResult) bool {
	digestA, errA := a.Digest()
	digestB, errB := b.Digest()
	return errA == nil && errB == nil && digestA == digestB
}

// latestCopies gives the latest result for each page, in the order of their numbers.
func latestCopies(results []*schemas.PageResult) []*schemas.PageResult {
	pages := map[int]*schemas.PageResult{}
	var latest *schemas.PageResult
	for _, page := range results {
		if other := pages[page.PageNumber]; other == nil || !cameBefore(page, other) {
			pages[page.PageNumber] = page
		}
		if latest == nil || !cameBefore(page, latest) {
			latest = page
		}
	}
	// A version that is published again under its name may be shorter, or may be a withdrawal.
	maps.DeleteFunc(pages, func(_ int, page *schemas.PageResult) bool {
		outdated := page.Withdrawn || latest.Withdrawn || !countsAgree(page.PageCount, latest.PageCount)
		return outdated && page != latest
	})
	return slices.SortedFunc(maps.Values(pages), func(a, b *schemas.PageResult) int {
		return a.PageNumber - b.PageNumber
	})
}

func cameBefore(a, b *schemas.PageResult) bool { return arrivalOf(a).Compare(arrivalOf(b)) < 0 }

func startsAtFirstPage(pages []*schemas.PageResult) bool {
	return len(pages) > 0 && pages[0].PageNumber == 1
}

// PageCount gives the page_count of a version's pages, or 0 if none has one.
func PageCount(pages []*schemas.PageResult) int {
	count := 0
	for _, page := range pages {
		count = max(count, page.PageCount)
	}
	return count
}

func byNumber(pages []*schemas.PageResult) map[int]*schemas.PageResult {
	found := make(map[int]*schemas.PageResult, len(pages))
	for _, page := range pages {
		found[page.PageNumber] = page
	}
	return found
}
