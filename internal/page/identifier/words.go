package identifier

import (
	"encoding/binary"
	"fmt"
	"math"
	"slices"
	"sync"

	"regstream/internal/onnx"
)

// Words is the word model. It takes the token ids of a page and of its document's title. The function that it returns
// scores a range of the page's tokens, for each class of theme, topic and subtopic in that order.
type Words func(ids, title []int64) func(first, end int) []float64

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

// The file has every feature's key, then every rarity, every scale, and every row of weights.
const (
	keyBytes   = 8
	floatBytes = 4
)

func readWords(bundle *onnx.Bundle) (Words, error) {
	if bundle.Words.File == "" {
		return nil, nil
	}
	if bundle.Words.Features != wordsScheme {
		return nil, onnx.SchemeError("words.features", bundle.Words.Features, wordsScheme)
	}
	data, err := bundle.ReadFile(bundle.Words.File)
	if err != nil {
		return nil, err
	}
	width := len(bundle.Classes("theme")) + len(bundle.Classes("topic")) + len(bundle.Classes("subtopic"))
	featureBytes := keyBytes + 2*floatBytes + width
	if len(data)%featureBytes != 0 {
		return nil, fmt.Errorf("%s is not a whole number of rows for %d classes", bundle.Words.File, width)
	}
	features := len(data) / featureBytes
	w := &words{rows: make(map[int64]int, features), width: width}
	for row := range features {
		w.rows[int64(binary.LittleEndian.Uint64(data[keyBytes*row:]))] = row
	}
	floats := make([]float32, 2*features)
	floatsRead, err := binary.Decode(data[keyBytes*features:], binary.LittleEndian, floats)
	w.rarities, w.scales = floats[:features], floats[features:]
	w.weights = data[keyBytes*features+floatsRead:]
	return w.on, err
}

func (w *words) on(ids, title []int64) func(first, end int) []float64 {
	around := sync.OnceValue(func() []float64 { // a page with no snippet needs none
		scores := make([]float64, w.width)
		w.add(scores, fieldConstant, []int64{0})
		w.add(scores, fieldPage, ids)
		w.add(scores, fieldTitle, title)
		return scores
	})
	return func(first, end int) []float64 {
		scores := slices.Clone(around())
		w.add(scores, fieldWords, ids[first:end])
		w.add(scores, fieldPairs, ids[first:end])
		w.add(scores, fieldBefore, ids[max(first-tokensBefore, 0):first])
		return scores
	}
}

// add scores one field, whose vector has a length of 1.
func (w *words) add(scores []float64, field int64, ids []int64) {
	rows := w.rowsOf(field, ids)
	sums := make([]float64, w.width)
	var squares float64
	for len(rows) > 0 {
		row := rows[0]
		count, _ := slices.BinarySearch(rows, row+1)
		rows = rows[count:]
		value := (1 + math.Log(float64(count))) * float64(w.rarities[row])
		squares += value * value
		scaled := value * float64(w.scales[row])
		for column, weight := range w.weights[row*w.width:][:len(sums)] {
			sums[column] += scaled * float64(int8(weight))
		}
	}
	if squares == 0 {
		return
	}
	length := math.Sqrt(squares)
	for column, sum := range sums {
		scores[column] += sum / length
	}
}

// rowsOf gives the rows of a field's known features, sorted and with repeats.
func (w *words) rowsOf(field int64, ids []int64) []int {
	rows := make([]int, 0, len(ids))
	for i, id := range ids {
		key := field | id<<24
		if field == fieldPairs {
			if i == len(ids)-1 {
				break
			}
			key |= ids[i+1]
		}
		if row, known := w.rows[key]; known {
			rows = append(rows, row)
		}
	}
	slices.Sort(rows)
	return rows
}
