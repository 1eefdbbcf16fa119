package console

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"os"
	"os/exec"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"regstream/internal/testkit/fixture"
)

// tab is the only one of a headless Chromium, which is dear to start. Tests take turns with it.
var tab struct {
	sync.Mutex
	ctx   context.Context
	close func()
}

// takeTab starts Chromium if it is not running. The test has the tab until it ends.
func takeTab(t *testing.T) context.Context {
	t.Helper()
	path, err := exec.LookPath("chromium")
	if err != nil {
		t.Skip("chromium is not installed")
	}
	tab.Lock()
	t.Cleanup(tab.Unlock)
	if tab.ctx != nil {
		return tab.ctx
	}
	home, err := os.MkdirTemp("", "regstream-chromium-") //nolint:usetesting // it outlasts the test
	fixture.Must(t, err)
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(path), chromedp.DisableGPU,
		chromedp.WSURLReadTimeout(2*time.Minute), chromedp.Flag("disable-component-update", true),
		chromedp.Flag("disable-features", unseenFeatures),
		chromedp.Env("HOME="+home), // for what it downloads
		chromedp.Flag("no-sandbox", os.Geteuid() == 0))
	ctx, stopBrowser := chromedp.NewExecAllocator(context.WithoutCancel(t.Context()), options...)
	tab.ctx, _ = chromedp.NewContext(ctx)
	tab.close = func() {
		stopBrowser()
		_ = os.RemoveAll(home)
	}
	fixture.Must(t, chromedp.Do(tab.ctx, chromedp.EmulateViewport(1280, 800)))
	focus := emulation.SetFocusEmulationEnabledParams{Enabled: true} // a headless window has none
	_, err = chromedp.Call(tab.ctx, emulation.SetFocusEmulationEnabled, focus)
	fixture.Must(t, err)
	return tab.ctx
}

// These are parts of the window that nobody sees. They would take as much CPU as the page.
const unseenFeatures = "Translate,InitialWebUI,PreloadTopChromeWebUI,WebUIOmniboxPopup,WebUIOmniboxAimPopup"

// browser fails the test on a script's error, and on a request to anywhere but home.
type browser struct {
	t    *testing.T
	ctx  context.Context
	home string
}

func browse(t *testing.T, home string) browser {
	t.Helper()
	ctx, cancel := context.WithTimeout(takeTab(t), 8*time.Minute)
	var faults sync.Map
	t.Cleanup(func() {
		_ = chromedp.Do(ctx, chromedp.Navigate("about:blank"))
		cancel()
		for fault := range faults.Range {
			t.Error(fault)
		}
	})
	fixture.Must(t, chromedp.Listen(ctx, func(event any) {
		switch event := event.(type) {
		case *runtime.EventExceptionThrown:
			details, _ := json.Marshal(event.ExceptionDetails)
			faults.Store("a script failed: "+string(details), nil)
		case *network.EventRequestWillBeSent:
			address := strings.TrimPrefix(event.Request.URL, "blob:")
			if !strings.HasPrefix(address, home) && !strings.HasPrefix(address, "data:") { // as a date box's icon is
				faults.Store("the page asked for "+event.Request.URL, nil)
			}
		}
	}))
	b := browser{t: t, ctx: ctx, home: home}
	b.do(chromedp.Navigate(home))
	return b
}

func (b browser) do(steps ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	fixture.Must(b.t, chromedp.Do(b.ctx, steps...))
}

// withFinders gives a script in which $ finds an element, and $$ all of them.
func withFinders(body string) string {
	return "(($, $$) => { " + body + " })(s => document.querySelector(s), s => [...document.querySelectorAll(s)])"
}

// value gives what a script's expression is now.
func value[T any](b browser, expression string) T {
	b.t.Helper()
	result, err := chromedp.Run(b.ctx, chromedp.Evaluate[T](withFinders("return "+expression)))
	fixture.Must(b.t, err)
	return result
}

// run runs a script's statements.
func (b browser) run(statements string) {
	b.t.Helper()
	value[bool](b, "(() => { "+statements+"; return true })()")
}

// await waits until a script's expression is true.
func (b browser) await(expression string) {
	b.t.Helper()
	script := withFinders("try { return Boolean(" + expression + ") } catch { return false }")
	// On a new machine, the first PDF waits for PDFium to be compiled, which the race detector makes slow.
	for deadline := time.Now().Add(4 * time.Minute); ; time.Sleep(50 * time.Millisecond) {
		holds, err := chromedp.Run(b.ctx, chromedp.Evaluate[bool](script))
		fixture.Must(b.t, b.ctx.Err())
		if err == nil && holds { // a script fails while the page is loaded anew
			return
		} else if time.Now().After(deadline) {
			text, _ := chromedp.Run(b.ctx, chromedp.Evaluate[string]("document.body.innerText"))
			b.t.Fatalf("never true: %s\nThe page says:\n%.2000s", expression, text)
		}
	}
}

// shows waits until an element has a text.
func (b browser) shows(selector, text string) {
	b.t.Helper()
	b.await("$$(" + quoted(selector) + ").some(node => node.textContent.includes(" + quoted(text) + "))")
}

// press puts the keyboard on the element that has a text, and types.
func (b browser) press(selector, text, keys string) {
	b.t.Helper()
	b.await("$$(" + quoted(selector) + ").find(node => node.textContent.includes(" + quoted(text) +
		")).focus() ?? true")
	b.do(chromedp.KeyEvent(keys))
}

// click follows the link, or presses the button, that has a text.
func (b browser) click(selector, text string) {
	b.t.Helper()
	b.await("$$(" + quoted(selector) + ").find(node => node.textContent.includes(" + quoted(text) + ")).click() ?? true")
}

// settled waits until the page has been drawn, and has stopped scrolling.
func (b browser) settled() {
	b.t.Helper()
	b.run(`window.still = 0`)
	b.await(`(window.still = scrollY === window.wasAt && !$("[aria-busy=true]") ? window.still + 1 : 0,
		window.wasAt = scrollY, window.still > 3)`)
}

// open loads an address afresh, as from a copied link.
func (b browser) open(hash string) {
	b.t.Helper()
	b.do(chromedp.Navigate(b.home + "/?" + rand.Text() + hash))
	b.await(`$("main").ariaBusy === "false"`)
}

func (b browser) back() {
	b.t.Helper()
	b.run(`window.left = location.hash; history.back()`)
	b.await(`location.hash !== window.left`)
	b.settled()
}

// fill types in the box that has a label, in place of what it has.
func (b browser) fill(label, text string) {
	b.t.Helper()
	b.await(field(label) + `.focus() ?? document.activeElement.select() ?? true`)
	b.do(chromedp.KeyEvent(kb.Backspace + text + kb.Enter))
}

// choose picks an option of the list that has a label.
func (b browser) choose(label, option string) {
	b.t.Helper()
	b.await(`[...` + field(label) + `.options].some(option => option.value === ` + quoted(option) + `)`)
	b.run(`const list = ` + field(label) + `; list.value = ` + quoted(option) + `; list.dispatchEvent(new Event("change"))`)
}

func field(label string) string {
	return `$$("label").find(node => node.firstChild.textContent === ` + quoted(label) + `).lastChild`
}

// resize sets the window's width until the test ends.
func (b browser) resize(width int64) {
	b.t.Helper()
	b.do(chromedp.EmulateViewport(width, 700))
	b.t.Cleanup(func() { b.do(chromedp.EmulateViewport(1280, 800)) })
}

// download presses a button, and gives the file that the page then saves.
func (b browser) download(button string) string {
	b.t.Helper()
	b.run(`window.saved = null
		window.makeURL ??= URL.createObjectURL
		URL.createObjectURL = (blob) => (blob.text().then(text => window.saved = text), window.makeURL(blob))`)
	b.click("button.download", button)
	b.await("window.saved")
	return value[string](b, "window.saved")
}

// in gives the same browser to a subtest.
func (b browser) in(t *testing.T) browser {
	t.Helper()
	b.t = t
	return b
}

func quoted(text string) string {
	data, _ := json.Marshal(text)
	return string(data)
}
