package console

import (
	"bytes"
	"encoding/json"
	"io"
	"iter"
	"maps"
	"mime"
	"net/http"
	"path"
	"slices"

	"regstream/config"
	"regstream/internal/app/search"
	"regstream/internal/export/register"
	"regstream/internal/httpserve"
	"regstream/internal/page/risk"
	"regstream/schemas"
)

const (
	mostIDBytes  = 8 * config.MiB
	mostExported = 10_000
)

// export answers with all that a search or the feed finds. It makes the whole file first, so none is saved short.
func (s *server) export(options search.Options) handler {
	options.Limit = mostExported
	options.Timeout = s.client.Config.Index.QueryTimeout
	options.Risks = descriptions(slices.Values(s.risks))
	name := "provisions."
	if options.Changes {
		name = "changes."
	}
	return func(w http.ResponseWriter, r *http.Request) error {
		q, err := queryOf(r)
		if err != nil {
			return err
		}
		var file bytes.Buffer
		summary, err := search.Export(r.Context(), &file, s.index, q, options)
		if err != nil {
			return err
		}
		if summary.IsCut {
			return httpserve.Refuse(http.StatusRequestEntityTooLarge,
				"it would have over %d results: add a filter, or use `regstream search`", mostExported)
		}
		attach(w, name+options.Format, options.Format)
		_, err = file.WriteTo(w)
		return err
	}
}

func descriptions(risks iter.Seq[risk.Risk]) map[string]string {
	byID := map[string]string{}
	for r := range risks {
		byID[r.ID] = r.Description
	}
	return byID
}

// download answers with a view's provisions as CSV. A POST's body lists the ids of those that are wanted, so that the
// file has just what the page has counted.
func download(get func(*http.Request) (*view, error)) handler {
	return func(w http.ResponseWriter, r *http.Request) error {
		v, err := get(r)
		if err != nil {
			return err
		}
		provisions := v.Provisions
		if r.Method == http.MethodPost {
			provisions, err = named(provisions, r.Body)
			if err != nil {
				return err
			}
		}
		attach(w, path.Base(clip(v.ID))+".csv", search.CSV)
		rows, err := register.New(w)
		if err != nil {
			return err
		}
		rows.Risks = descriptions(maps.Values(v.Risks))
		for _, p := range provisions {
			if err := rows.Add(p); err != nil {
				return err
			}
		}
		return nil
	}
}

// named picks the provisions whose ids are in a JSON list.
func named(all []*schemas.Provision, list io.Reader) ([]*schemas.Provision, error) {
	var ids []string
	if err := json.NewDecoder(io.LimitReader(list, int64(mostIDBytes))).Decode(&ids); err != nil {
		return nil, httpserve.Refuse(http.StatusBadRequest, "the body is no list of ids: %w", err)
	}
	wanted := map[string]bool{}
	for _, id := range ids {
		wanted[id] = true
	}
	var chosen []*schemas.Provision
	for _, p := range all {
		if wanted[p.ID] {
			chosen = append(chosen, p)
		}
	}
	if len(chosen) < len(wanted) {
		return nil, httpserve.Refuse(http.StatusConflict, "the index no longer has all of these provisions: reload the page")
	}
	return chosen, nil
}

func attach(w http.ResponseWriter, name, format string) {
	w.Header().Set("Content-Type", search.ContentType(format))
	w.Header().Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": name}))
}
