package source

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"hash"
	"mime"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/jellydator/ttlcache/v3"
	"golang.org/x/sync/singleflight"

	"regstream/internal/source/fetch"
	"regstream/internal/source/html"
	"regstream/internal/text/charset"
)

// Sheets downloads the style sheets of pages that were downloaded, and keeps them for the next pages of their site.
// It is safe for concurrent use.
type Sheets struct {
	client   *fetch.Client
	store    SheetStore
	recent   *ttlcache.Cache[string, download]
	underWay singleflight.Group
}

// SheetStore keeps the last good copy of each sheet, which stands in whenever its download fails.
type SheetStore interface {
	Sheet(key string) (_ StoredSheet, isKnown bool)
	PutSheet(key string, sheet StoredSheet)
}

// StoredSheet is the zero value for a sheet that has only ever failed.
type StoredSheet struct {
	Asked      string           `json:"asked,omitempty"`
	Address    string           `json:"address,omitempty"` // after redirects
	Validators fetch.Validators `json:"validators,omitzero"`
	Text       string           `json:"text,omitempty"`
}

type noStore struct{}

func (noStore) Sheet(string) (StoredSheet, bool) { return StoredSheet{}, false }
func (noStore) PutSheet(string, StoredSheet)     {}

type download struct {
	html.Sheet
	err          error
	isNewFailure bool // it is the sheet's first, and may pass
	isAnyVersion bool // two versions in the address gave this same answer
}

const sheetsKeptFor = 10 * time.Minute

// NewSheets takes the client of the pages, so that its guard and its pace hold for their sheets. store may be nil.
func NewSheets(client *fetch.Client, store SheetStore) *Sheets {
	const keptBytes, longestWait = 32 << 20, 20 * time.Second
	cost := func(item ttlcache.CostItem[string, download]) uint64 {
		const overhead = 1 << 10
		return uint64(len(item.Key) + len(item.Value.Text) + overhead)
	}
	if store == nil {
		store = noStore{}
	}
	return &Sheets{
		client: client.Within(html.SheetBytes, longestWait),
		store:  store,
		recent: ttlcache.New(
			ttlcache.WithDisableTouchOnHit[string, download](),
			ttlcache.WithMaxCost(keptBytes, cost),
		),
	}
}

// SheetSet names the sheets that a page was read with, and what they held.
type SheetSet struct {
	Addresses string `json:"addresses"` // one on each line
	Digest    string `json:"digest"`
}

// SheetUse is filled in as a page is read.
type SheetUse struct {
	// NewFailure is set if the page's own host has just failed to give a sheet, and another try may succeed. Another
	// host may be out of reach for good, as behind a firewall.
	NewFailure error

	addresses []string
	texts     hash.Hash
}

func (u *SheetUse) add(address *url.URL, d download) {
	u.addresses = append(u.addresses, address.String())
	fmt.Fprintf(u.texts, "%t %d %s", d.err == nil, len(d.Text), d.Text)
}

// Set gives the sheets so far.
func (u *SheetUse) Set() SheetSet {
	if u.addresses == nil {
		return SheetSet{}
	}
	return SheetSet{Addresses: strings.Join(u.addresses, "\n"), Digest: fmt.Sprintf("%.16x", u.texts.Sum(nil))}
}

// File gives a download as a file, whose sheets are downloaded if it is read as a web page.
func (s *Sheets) File(ctx context.Context, got *fetch.Response) (File, *SheetUse) {
	use := &SheetUse{texts: sha256.New()}
	open := func(address *url.URL) (html.Sheet, error) {
		if address.Scheme != "http" && address.Scheme != "https" {
			return html.Sheet{}, html.ErrElsewhere
		}
		d := s.open(ctx, address)
		use.add(address, d)
		if d.isNewFailure && fetch.Address(address) == fetch.Address(got.URL) {
			use.NewFailure = fmt.Errorf("its style sheet %.200q: %w", address.Path, d.err)
		}
		return d.Sheet, d.err
	}
	site := &html.Site{Address: got.URL, Open: open}
	return File{Data: got.Body, Name: got.URL.Path, ContentType: got.ContentType, site: site}, use
}

// Changed reports whether some sheets are no longer as they were.
func (s *Sheets) Changed(ctx context.Context, set SheetSet) bool {
	now := &SheetUse{texts: sha256.New()}
	for line := range strings.Lines(set.Addresses) {
		if address, err := fetch.ParseURL(line); err == nil {
			now.add(address, s.open(ctx, address))
		}
	}
	return now.Set().Digest != set.Digest
}

var versionQuery = regexp.MustCompile(`(?i)^(?:(?:v|ver|version|rev|t|ts|time\w*|r|rnd|rand\w*|cb|cache\w*|_)=)?` +
	`[\w.-]*\d[\w.-]*$`)

// sheetKey is the same for all versions of a sheet. Some sites put a new one in each page, such as the time.
func sheetKey(address *url.URL) string {
	bare := *address
	if versionQuery.MatchString(bare.RawQuery) {
		bare.RawQuery = ""
	}
	return "any " + fetch.Public(&bare)
}

func (s *Sheets) open(ctx context.Context, address *url.URL) download {
	answer, _, _ := s.underWay.Do(address.String(), func() (any, error) { return s.recall(ctx, address), nil })
	return answer.(download)
}

// recall downloads a sheet only if it has no recent answer, good or bad.
func (s *Sheets) recall(ctx context.Context, address *url.URL) download {
	if kept := s.recent.Get(address.String()); kept != nil {
		return kept.Value()
	}
	other := s.recent.Get(sheetKey(address))
	if other != nil && other.Value().isAnyVersion {
		return other.Value()
	}
	d, keptFor := s.download(ctx, address)
	if keptFor == 0 {
		return d
	}
	s.recent.Set(address.String(), d, keptFor)
	if address.RawQuery != "" {
		d.isAnyVersion = other != nil && other.Value().Text == d.Text
		s.recent.Set(sheetKey(address), d, keptFor)
	}
	return d
}

func (s *Sheets) download(ctx context.Context, address *url.URL) (d download, keptFor time.Duration) {
	key := sheetKey(address)
	stored, isKnown := s.store.Sheet(key)
	sheet, err := s.get(ctx, address, stored)
	keptFor = sheetsKeptFor
	paused, isPaused := errors.AsType[fetch.PausedError](err)
	switch {
	case ctx.Err() != nil, isPaused && !errors.As(err, new(fetch.StatusError)): // it was not asked for
		keptFor = 0
	case isPaused: // or it would pause its host again, before any page is read
		keptFor += time.Until(paused.Until)
	}
	if err == nil {
		stored = sheet
	}
	if keptFor > 0 {
		s.store.PutSheet(key, stored)
	}
	if stored.Address == "" {
		return download{err: err, isNewFailure: !isKnown && mayPass(err)}, keptFor
	}
	d.Text = stored.Text
	d.Address, d.err = url.Parse(stored.Address)
	return d, keptFor
}

var errNoSheet = errors.New("the server gave something else")

func (s *Sheets) get(ctx context.Context, address *url.URL, stored StoredSheet) (StoredSheet, error) {
	var have fetch.Validators
	if stored.Asked == address.String() {
		have = stored.Validators
	}
	got, err := s.client.Get(ctx, address.String(), have)
	if err != nil || got.Unchanged {
		return stored, err
	}
	media, parameters, _ := mime.ParseMediaType(got.ContentType)
	text, _, err := charset.Decode(got.Body, cmp.Or(parameters["charset"], "utf-8"))
	if err != nil || media != "text/css" && media != "" {
		return StoredSheet{}, errNoSheet
	}
	return StoredSheet{Asked: address.String(), Address: got.URL.String(), Validators: got.Validators, Text: text}, nil
}

// mayPass reports whether a download's failure is of a kind that another try may not have.
func mayPass(err error) bool {
	if status, ok := errors.AsType[fetch.StatusError](err); ok {
		return status.Code == http.StatusTooManyRequests || status.Code >= http.StatusInternalServerError
	}
	lasting := []error{errNoSheet, fetch.ErrPrivate, fetch.ErrTooLarge, fetch.ErrRedirects}
	return !slices.ContainsFunc(lasting, func(kind error) bool { return errors.Is(err, kind) })
}
