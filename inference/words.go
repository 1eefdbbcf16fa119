package inference

import (
	"encoding/binary"
	"fmt"
	"io/fs"
	"math"
	"slices"

	"regstream/internal/companion"
)

// wordsScheme names the word model's features. training/regstream_training/words.py makes the same.
const wordsScheme = "words-pairs-before-page-title/1"

const tokensBefore = 30

// A feature's key is its field, and one or two token ids.
const (
	fieldWords = iota << 48
	fieldPairs
	fieldBefore
	fieldPage
	fieldTitle
	fieldConstant
)

// words is a bundle's word model: a linear classifier over the TF-IDF of a snippet, of what is around it and of the
// document's title. Its scores add to the token model's logits for theme, topic and subtopic.
type words struct {
	rows             map[int64]int
	rarities, scales []float32
	weights          []byte // int8, a row of width for each feature
	width            int
}

func readWords(b *bundle) (companion.Words, error) {
	if b.Words.File == "" {
		return nil, nil
	}
	data, err := fs.ReadFile(b.files, b.Words.File)
	if err != nil {
		return nil, err
	}
	width := len(b.classes("theme")) + len(b.classes("topic")) + len(b.classes("subtopic"))
	n := len(data) / (16 + width)
	if len(data) != n*(16+width) {
		return nil, fmt.Errorf("%s is not a whole number of rows for %d classes", b.Words.File, width)
	}
	w := &words{rows: make(map[int64]int, n), weights: data[16*n:], width: width}
	float := func(at int) float32 { return math.Float32frombits(binary.LittleEndian.Uint32(data[at:])) }
	for row := range n {
		w.rows[int64(binary.LittleEndian.Uint64(data[8*row:]))] = row
		w.rarities, w.scales = append(w.rarities, float(8*n+4*row)), append(w.scales, float(12*n+4*row))
	}
	return w.on, nil
}

// on takes the token ids of a page and of its document's title. The function that it returns scores a range of the
// page's tokens, for each class of theme, topic and subtopic in that order.
func (w *words) on(ids, title []int64) func(first, end int) []float64 {
	around := make([]float64, w.width)
	w.add(around, fieldConstant, []int64{0})
	w.add(around, fieldPage, ids)
	w.add(around, fieldTitle, title)
	return func(first, end int) []float64 {
		scores := slices.Clone(around)
		w.add(scores, fieldWords, ids[first:end])
		w.add(scores, fieldPairs, ids[first:end])
		w.add(scores, fieldBefore, ids[max(first-tokensBefore, 0):first])
		return scores
	}
}

// add scores one field, whose vector has a length of 1.
func (w *words) add(scores []float64, field int64, ids []int64) {
	var rows []int
	for i, id := range ids {
		key := field | id<<24
		if field == fieldPairs && i == len(ids)-1 {
			break
		} else if field == fieldPairs {
			key |= ids[i+1]
		}
		if row, known := w.rows[key]; known {
			rows = append(rows, row)
		}
	}
	slices.Sort(rows)
	sums, squares := make([]float64, w.width), 0.0
	for start, i := 0, 1; i <= len(rows); i++ {
		if row := rows[start]; i == len(rows) || rows[i] != row {
			value := (1 + math.Log(float64(i-start))) * float64(w.rarities[row])
			scaled := value * float64(w.scales[row])
			for column, weight := range w.weights[row*w.width:][:w.width] {
				sums[column] += scaled * float64(int8(weight))
			}
			start, squares = i, squares+value*value
		}
	}
	for column := 0; squares > 0 && column < w.width; column++ {
		scores[column] += sums[column] / math.Sqrt(squares)
	}
}
