// Package sample writes documents for tests.
package sample

import (
	"bytes"
	"compress/zlib"
	"fmt"
	"image"
	"image/draw"
	"strings"

	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/goregular"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/fixed"
)

// Page is an A4 page in 10-point Helvetica.
type Page struct {
	Content   string // drawing operators, as from Text
	Rotate    int
	Entries   string // more for its dictionary
	Resources string // more for its resources
	Scan      *image.Gray
}

var escapes = strings.NewReplacer(`\`, `\\`, "(", `\(`, ")", `\)`, "ﬁ", `\001`, "ﬂ", `\002`)

// Text draws a line whose baseline starts this far from the top left. It is ASCII, with ﬁ and ﬂ as single glyphs.
func Text(x, y float64, text string) string { return textIn("F", x, y, text) }

// Bold is Text in bold.
func Bold(x, y float64, text string) string { return textIn("B", x, y, text) }

func textIn(font string, x, y float64, text string) string {
	return fmt.Sprintf("BT /%s 10 Tf %.2f %.2f Td (%s) Tj ET\n", font, x, 842-y, escapes.Replace(text))
}

// Lines is a page of lines, 12 points apart.
func Lines(lines ...string) (page Page) {
	for i, line := range lines {
		page.Content += Text(72, 120+12*float64(i), line)
	}
	return page
}

// Scanned is a picture of a page of lines.
func Scanned(lines ...string) Page {
	picture := image.NewGray(image.Rect(0, 0, 1190, 1684))
	draw.Draw(picture, picture.Rect, image.White, image.Point{}, draw.Src)
	typeface, _ := opentype.Parse(goregular.TTF)
	face, _ := opentype.NewFace(typeface, &opentype.FaceOptions{Size: 12, DPI: 144})
	for i, line := range lines {
		(&font.Drawer{Dst: picture, Src: image.Black, Face: face, Dot: fixed.P(144, 240+32*i)}).DrawString(line)
	}
	return Page{Content: "q 595 0 0 842 0 0 cm /Scan Do Q\n", Scan: picture}
}

// PDF writes a whole file.
func PDF(pages ...Page) []byte { return write("", "", pages) }

// TitledPDF writes a file that states its title.
func TitledPDF(title string, pages ...Page) []byte {
	return write("", "/Info 5 0 R", pages, "<</Title ("+escapes.Replace(title)+")>>")
}

// LayeredPDF writes a page with two layers of one name, /On and /Off. Its form, /Form, is in the one that is off.
func LayeredPDF(content, form string) []byte {
	const layer = "<</Type /OCG /Name (Layer)>>"
	const layers = " /OCProperties <</OCGs [5 0 R 6 0 R] /D <</OFF [6 0 R]>>>>"
	page := Page{Content: content, Resources: " /Properties <</On 5 0 R /Off 6 0 R>> /XObject <</Form 7 0 R>>"}
	form = stream("/Subtype /Form /BBox [0 0 595 842] /OC 6 0 R", []byte(form))
	return write(layers, "", []Page{page}, layer, layer, form)
}

// LockedPDF writes a file that opens only with a password.
func LockedPDF() []byte {
	key := strings.Repeat("5a", 32)
	trailer := fmt.Sprintf("/ID [<01><01>] /Encrypt <</Filter /Standard /V 1 /R 2 /P -4 /O <%s> /U <%s>>>", key, key)
	return write("", trailer, []Page{Lines("Secret")})
}

// write takes more entries for the catalog and the trailer. It numbers any further objects from 5.
func write(catalog, trailer string, pages []Page, further ...string) []byte {
	const fontObject = "<</Type /Font /Subtype /Type1 /BaseFont /%s " +
		"/Encoding <</BaseEncoding /WinAnsiEncoding /Differences [1 /fi /fl]>>>>"
	objects := []string{
		"<</Type /Catalog /Pages 2 0 R" + catalog + ">>",
		"", // the list of pages
		fmt.Sprintf(fontObject, "Helvetica"),
		fmt.Sprintf(fontObject, "Helvetica-Bold"),
	}
	objects = append(objects, further...)
	add := func(object string) string {
		objects = append(objects, object)
		return fmt.Sprintf("%d 0 R ", len(objects))
	}
	var kids strings.Builder
	for _, page := range pages {
		resources := "/Font <</F 3 0 R /B 4 0 R>>" + page.Resources
		if scan := page.Scan; scan != nil {
			const imageEntries = "/Subtype /Image /Width %d /Height %d /ColorSpace /DeviceGray /BitsPerComponent 8"
			entries := fmt.Sprintf(imageEntries, scan.Rect.Dx(), scan.Rect.Dy())
			resources += " /XObject <</Scan " + add(stream(entries, scan.Pix)) + ">>"
		}
		const pageObject = "<</Type /Page /Parent 2 0 R /MediaBox [0 0 595 842] " +
			"/Rotate %d /Resources <<%s>> /Contents %s %s>>"
		contents := add(stream("", []byte(page.Content)))
		kids.WriteString(add(fmt.Sprintf(pageObject, page.Rotate, resources, contents, page.Entries)))
	}
	objects[1] = fmt.Sprintf("<</Type /Pages /Count %d /Kids [%s]>>", len(pages), &kids)
	file := []byte("%PDF-1.4\n")
	table := []byte("0000000000 65535 f \n")
	for i, object := range objects {
		table = fmt.Appendf(table, "%010d 00000 n \n", len(file))
		file = fmt.Appendf(file, "%d 0 obj\n%s\nendobj\n", i+1, object)
	}
	const end = "xref\n0 %d\n%strailer\n<</Size %[1]d /Root 1 0 R %[3]s>>\nstartxref\n%d\n%%%%EOF\n"
	return fmt.Appendf(file, end, len(objects)+1, table, trailer, len(file))
}

func stream(entries string, data []byte) string {
	var packed bytes.Buffer
	w := zlib.NewWriter(&packed)
	_, _ = w.Write(data)
	_ = w.Close()
	return fmt.Sprintf("<<%s /Filter /FlateDecode /Length %d>>\nstream\n%s\nendstream", entries, packed.Len(), &packed)
}
