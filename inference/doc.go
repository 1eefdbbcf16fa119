// Package inference runs the token model, on a CPU or a GPU.
//
// [Open] loads a bundle, or a Hugging Face export, as a [Model]. [Model.Tokenize] turns a text into a [Page] of
// overlapping windows. A [Batcher] groups the windows of many pages, [Model.Run] computes a batch, and once all of a
// page's windows have run, [Page.Heads] gives each token's probabilities.
//
// On a CPU a window's result never depends on the batch that it ran in.
package inference
