package labelstudio

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"slices"
	"strings"

	"regstream/internal/labelled"
)

const maxExportBytes = 1 << 30

type task struct {
	ID          int
	Data        json.RawMessage
	Annotations []annotation
	Predictions []json.RawMessage // an export may have only their ids
}

type annotation struct {
	Result       []result
	WasCancelled bool   `json:"was_cancelled"`
	GroundTruth  bool   `json:"ground_truth"`
	UpdatedAt    string `json:"updated_at"`
}

// Read gives use each task of a JSON export that someone has submitted, or the reason why it can't be read. If nobody
// has submitted any, the predictions stand in.
func Read(name string, in io.Reader, log *slog.Logger, use func(place string, record labelled.Record, err error) error) error {
	data, err := io.ReadAll(io.LimitReader(in, maxExportBytes+1))
	var tasks []task
	if err == nil && len(data) > maxExportBytes {
		err = errors.New("is over the limit of 1 GiB: export it in parts")
	} else if err == nil {
		err = labelled.Unmarshal(bytes.TrimPrefix(data, []byte("\ufeff")), &tasks)
	}
	if err == nil && !slices.ContainsFunc(tasks, func(t task) bool { return t.Data != nil }) {
		err = errors.New("has no task with data: in Label Studio, export as JSON and not as JSON-MIN; pages go one to a line, and not in an array")
	}
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	reviewed, skipped := slices.ContainsFunc(tasks, func(t task) bool { return len(t.Annotations) > 0 }), 0
	if !reviewed {
		log.Warn("no task has been submitted, so the predictions are read as they are", "file", name)
	}
	for i, t := range tasks {
		t.ID = cmp.Or(t.ID, i+1)
		if chosen, ok := t.choose(reviewed); ok {
			record, err := t.record(chosen)
			if err := use(fmt.Sprintf("%s: task %d", name, t.ID), record, err); err != nil {
				return err
			}
		} else {
			skipped++
		}
	}
	if skipped > 0 {
		log.Warn("tasks that were skipped or not submitted are left out", "file", name, "tasks", skipped)
	}
	return nil
}

// choose takes the annotation that is marked as the ground truth, or else the latest.
func (t task) choose(reviewed bool) (best annotation, ok bool) {
	if !reviewed && len(t.Predictions) > 0 {
		return best, json.Unmarshal(t.Predictions[len(t.Predictions)-1], &best) == nil
	}
	for _, a := range t.Annotations {
		if !a.WasCancelled && !best.GroundTruth && (a.GroundTruth || a.UpdatedAt >= best.UpdatedAt) {
			best, ok = a, true
		}
	}
	return best, ok
}

func (t task) record(a annotation) (labelled.Record, error) {
	if t.Data == nil {
		return labelled.Record{}, errors.New("data is missing")
	}
	r, err := labelled.ParseFields(t.Data)
	r.DocumentID, r.PageNumber, r.Regions = cmp.Or(r.DocumentID, fmt.Sprint("task-", t.ID)), cmp.Or(r.PageNumber, 1), nil
	indexes := map[string]int{}
	for _, one := range a.Result {
		if one.Value.Start == nil && one.Value.X == nil { // a relation, or a remark on the whole page
			continue
		}
		key := one.ID
		if v := one.Value; key == "" && v.Start != nil && v.End != nil {
			key = fmt.Sprint(*v.Start, "-", *v.End)
		}
		if _, ok := indexes[key]; !ok {
			indexes[key], r.Regions = len(r.Regions), append(r.Regions, labelled.Mark{})
		}
		one.applyTo(&r.Regions[indexes[key]])
	}
	return r, err
}

func (r result) applyTo(mark *labelled.Mark) {
	v := r.Value
	mark.Start, mark.End = cmp.Or(mark.Start, v.Start), cmp.Or(mark.End, v.End)
	names := slices.Concat(v.Labels, v.RectangleLabels)
	switch text := v.Text.(type) {
	case string:
		mark.Text = cmp.Or(mark.Text, strings.ReplaceAll(text, `\n`, "\n")) // Label Studio writes a line break so
	case []any:
		if mark.Start == nil && r.FromName != labelName {
			mark.Text = strings.TrimSpace(fmt.Sprintln(text...))
		}
	}
	names = append(names, v.Choices...)
	for _, path := range v.Taxonomy {
		names = append(names, strings.Join(path, "-"))
	}
	for _, name := range names {
		switch {
		case name == "continued":
			mark.Continued = true
		case name == "continues":
			mark.Continues = true
		case r.FromName != kindName && (r.Type == "taxonomy" || strings.Count(name, "-") == 2):
			mark.Label = name
		case r.Type != "choices" || r.FromName == kindName:
			mark.Kind = name
		}
	}
}
