package inference

import "slices"

// Replay gives a page the logits of another with the same text, whose windows have run.
func (p *Page) Replay(done *Page) {
	p.Windows = nil
	for i := range p.logits {
		p.logits[i] = slices.Clone(done.logits[i])
	}
}
