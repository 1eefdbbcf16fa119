package snippet

import (
	"strings"

	"regstream/schemas"
)

// label votes for the topic, then for a subtopic and a theme that go with it, so the label is always a valid one.
func label(f *schemas.Finding, heads map[string]Head, r run, labels []Label) {
	if len(labels) == 0 {
		return
	}
	topics, subtopics, themes := map[string]bool{}, map[string]bool{}, map[string]bool{}
	for _, l := range labels {
		topics[l.Topic] = true
	}
	f.Topic = heads["topic"].vote(r, topics)
	for _, l := range labels {
		if l.Topic == f.Topic {
			subtopics[l.Topic+"-"+l.Subtopic] = true
		}
	}
	path := heads["subtopic"].vote(r, subtopics)
	f.Subtopic = strings.TrimPrefix(path, f.Topic+"-")
	for _, l := range labels {
		if l.Topic == f.Topic && l.Subtopic == f.Subtopic {
			themes[l.Theme] = true
		}
	}
	f.Theme = heads["theme"].vote(r, themes)
	f.Label = f.Theme + "-" + path

	confidence := heads["subtopic"].mean(r, path)
	if len(themes) > 1 {
		confidence *= heads["theme"].mean(r, f.Theme)
	}
	f.LabelConfidence = max(rounded(confidence), 0.0001) // zero would be written as absent
}
