package onnx

import (
	"math"
	"testing"
)

func TestExpIsRightToFiveDigits(t *testing.T) {
	for x := float32(0); x > -200; x -= 0.003 {
		if got, want := float64(exp(x)), math.Exp(float64(x)); !(math.Abs(got-want) <= 1e-5*want+1e-37) {
			t.Fatalf("exp(%v) gave %v, want %v", x, got, want)
		}
	}
}
