package onnx

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"regstream/internal/text/tagging"
)

// TagsHead is the one head of a Hugging Face export, whose classes are tags such as B-obligation.
const TagsHead = "tags"

// orderTags takes an export's id2label.
func orderTags(byID map[string]string) ([]string, error) {
	tags := make([]string, len(byID))
	var boundaries []string
	for i := range tags {
		tags[i] = byID[strconv.Itoa(i)]
		boundary, _ := splitTag(tags[i])
		if boundary == "" {
			return nil, fmt.Errorf("id2label[%d] is %q, not a BIO or BIOE tag such as O, B, I-obligation or E-obligation",
				i, tags[i])
		}
		boundaries = append(boundaries, boundary)
	}
	if !slices.Contains(boundaries, "O") || !slices.Contains(boundaries, "B") {
		return nil, errors.New("id2label needs the tag O and at least one B tag")
	}
	return tags, nil
}

var boundaryOf = map[string]string{"O": "O", "B": "B", "I": "I", "E": "E", "L": "E", "S": "S", "U": "S"}

// splitTag gives a tag's boundary class, or "" if it has none, and its kind.
func splitTag(tag string) (boundary, kind string) {
	if len(tag) > 1 && (tag[1] == '-' || tag[1] == '_') {
		tag, kind = tag[:1], tag[2:]
	}
	return boundaryOf[strings.ToUpper(tag)], strings.ToLower(kind)
}

// splitTags sums an export's tags into a boundary head and, if they name more than one kind, a kind head.
func splitTags(tags tagging.Head) map[string]tagging.Head {
	boundaries := make([]string, len(tags.Classes))
	kinds := make([]string, len(tags.Classes))
	for i, tag := range tags.Classes {
		boundaries[i], kinds[i] = splitTag(tag)
	}
	heads := map[string]tagging.Head{"boundary": sumClasses(tags, boundaries)}
	if kind := sumClasses(tags, kinds); len(kind.Classes) > 1 {
		heads["kind"] = kind
	}
	return heads
}

// sumClasses gives each class of a head a new name. It adds up those with one name, and drops those named "".
func sumClasses(head tagging.Head, names []string) tagging.Head {
	classes := slices.Compact(slices.Sorted(slices.Values(names)))
	classes = slices.DeleteFunc(classes, func(name string) bool { return name == "" })
	rows := len(head.Probabilities) / len(head.Classes)
	sums := make([]float32, rows*len(classes))
	for from, name := range names {
		to := slices.Index(classes, name)
		if to < 0 {
			continue
		}
		for row := range rows {
			sums[row*len(classes)+to] += head.Probabilities[row*len(names)+from]
		}
	}
	return tagging.Head{Classes: classes, Probabilities: sums}
}
