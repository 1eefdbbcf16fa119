package encoder

import "gonum.org/v1/gonum/blas/gonum"

// Dot is the cosine of two unit vectors. It is 0 if a is nil.
func Dot(a, b []float32) float32 { return gonum.Implementation{}.Sdot(len(a), a, 1, b, 1) }

// Unit scales a vector to a length of 1, in place.
func Unit(v []float32) []float32 {
	if length := (gonum.Implementation{}).Snrm2(len(v), v, 1); length > 0 {
		gonum.Implementation{}.Sscal(len(v), 1/length, v, 1)
	}
	return v
}
