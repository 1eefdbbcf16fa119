package pdf_test

import (
	"fmt"
	"strings"
	"testing"

	"regstream/internal/testkit/sample"
)

// paints has two opacities, and two gradients: a dark one from left to right, and a stripe 117 points from the top.
const paints = ` /ExtGState <</Faint <</ca .01>> /Pale <</ca .3>>>> /Pattern <<
	/Dark <</PatternType 2 /Shading <</ShadingType 2 /ColorSpace /DeviceGray /Coords [0 0 595 0]
		/Function <</FunctionType 2 /Domain [0 1] /N 1 /C0 [0] /C1 [.5]>>>>>>
	/Stripe <</PatternType 2 /Shading <</ShadingType 2 /ColorSpace /DeviceGray /Coords [0 724.5 0 725.5]
		/Function <</FunctionType 2 /Domain [0 1] /N 1 /C0 [0] /C1 [.2]>>>>>>>>`

func gradient(name string, left, top, right, bottom float64) string {
	return strings.Replace(box(0, left, top, right, bottom), "0 g", "/Pattern cs /"+name+" scn", 1)
}

// rounded fills a box from 70 to 200 points across, and gives it round ends.
func rounded(grey, top, bottom float64) string {
	const outline = "70 %[2]g m 200 %[2]g l 209 %[2]g 209 %[3]g 200 %[3]g c 70 %[3]g l 61 %[3]g 61 %[2]g 70 %[2]g c"
	return fmt.Sprintf("q %g g "+outline+" f Q\n", grey, 842-top, 842-bottom)
}

func cross(left, top, right, bottom float64) string {
	return rule(left, top, right, bottom) + rule(left, bottom, right, top)
}

func TestWhatIsPaintedWithTextDecidesWhetherItIsLive(t *testing.T) {
	line := sample.Text(72, 120, deadline)
	draft := sample.Text(72, 160, "a draft levy")
	const amended, both = "within 14 days", deadline + "\n\na draft levy"
	paragraph := sample.Lines(provision...).Content + sample.Text(72, 200, deadline)
	whole := strings.Join(provision, "\n") + "\n\n" + deadline
	cases := []struct{ name, content, want string }{
		{"all but transparent", line + with("/Faint gs", draft), deadline},
		{"pale", line + with("/Pale gs", draft), both},
		{"an all but transparent strike", line + with("/Faint gs", box(0, 100, 116.5, 112, 117.5)), deadline},
		{"a round cover", line + draft + rounded(1, 145, 170), deadline},
		{
			"a round cover that is written on",
			line + draft + rounded(1, 145, 170) + sample.Text(72, 160, "the final fees"),
			deadline + "\n\nthe final fees",
		},
		{"a strike under a round cover", rule(100, 117, 112, 117) + rounded(1, 100, 130) + line, deadline},
		{"on a round ground of its colour", line + rounded(0, 145, 170) + draft, deadline},
		{"a gradient for a strike", line + gradient("Dark", 100, 116.5, 112, 117.5), amended},
		{"a stripe in a gradient", gradient("Stripe", 100, 110, 112, 123) + line, amended},
		{"a gradient for an underline", line + gradient("Dark", 100, 121, 112, 122), deadline},
		{"a gradient for a highlight", gradient("Dark", 100, 116, 112, 123) + line, deadline},
		{"white on a gradient", line + gradient("Dark", 60, 145, 200, 170) + with("1 g", draft), both},
		{"letters in a gradient", line + with("/Pattern cs /Dark scn", draft), both},
		{"a cross over a paragraph", paragraph + cross(76, 112, 196, 158), deadline},
		{"a cross over a word", line + cross(100, 112, 112, 121), amended},
		{"one diagonal", paragraph + rule(72, 112, 200, 158), whole},
		{"a cross over little text", paragraph + cross(40, 60, 500, 400), whole},
		{"a cross over the starts of lines", paragraph + cross(72, 112, 110, 158), whole},
	}
	var pages []sample.Page
	for _, c := range cases {
		pages = append(pages, sample.Page{Content: c.content, Resources: paints})
	}
	for i, page := range mustRead(t, pages...).Pages {
		if c := cases[i]; page.Text != c.want {
			t.Errorf("%s: Read gave %q, want %q", c.name, page.Text, c.want)
		}
	}
}
