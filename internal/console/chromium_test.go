package console

import (
	"context"
	"encoding/json"
	"os"
	"os/exec"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"

	"regstream/internal/fixture"
)

// browser is headless Chromium. It fails the test on a script's error, and on a request to anywhere but home.
type browser struct {
	t   *testing.T
	ctx context.Context
}

func browse(t *testing.T, home string) browser {
	t.Helper()
	path, err := exec.LookPath("chromium")
	if err != nil {
		t.Skip("chromium is not installed")
	}
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(path), chromedp.DisableGPU, chromedp.WindowSize(1280, 900),
		chromedp.WSURLReadTimeout(2*time.Minute), chromedp.Flag("disable-component-update", true), chromedp.Flag("no-sandbox", os.Geteuid() == 0))
	ctx, timedOut := context.WithTimeout(context.WithoutCancel(t.Context()), 8*time.Minute)
	ctx, stopBrowser := chromedp.NewExecAllocator(ctx, options...)
	ctx, closeTab := chromedp.NewContext(ctx)
	var faults sync.Map
	t.Cleanup(func() {
		closeTab()
		stopBrowser()
		timedOut()
		for fault := range faults.Range {
			t.Error(fault)
		}
	})
	b := browser{t, ctx}
	b.do(chromedp.Navigate("about:blank"))
	fixture.Must(t, chromedp.Listen(ctx, func(event any) {
		switch event := event.(type) {
		case *runtime.EventExceptionThrown:
			details, _ := json.Marshal(event.ExceptionDetails)
			faults.Store("a script failed: "+string(details), nil)
		case *network.EventRequestWillBeSent:
			if !strings.HasPrefix(event.Request.URL, home) {
				faults.Store("the page asked for "+event.Request.URL, nil)
			}
		}
	}))
	b.do(chromedp.Navigate(home))
	return b
}

func (b browser) do(steps ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	fixture.Must(b.t, chromedp.Do(b.ctx, steps...))
}

// await waits until a script's expression is true. $ finds an element, and $$ all of them.
func (b browser) await(expression string) {
	b.t.Helper()
	script := "(($, $$) => { try { return Boolean(" + expression + ") } catch { return false } })(s => document.querySelector(s), s => [...document.querySelectorAll(s)])"
	// On a new machine, the first PDF waits for PDFium to be compiled, which the race detector makes slow.
	for deadline := time.Now().Add(4 * time.Minute); ; time.Sleep(50 * time.Millisecond) {
		holds, err := chromedp.Run(b.ctx, chromedp.Evaluate[bool](script))
		if fixture.Must(b.t, err); holds {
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
	b.await("$$(" + quoted(selector) + ").find(node => node.textContent.includes(" + quoted(text) + ")).focus() ?? true")
	b.do(chromedp.KeyEvent(keys))
}

func quoted(text string) string {
	data, _ := json.Marshal(text)
	return string(data)
}
