package console

import (
	"net/http"
	"testing"

	"regstream/config"
	"regstream/internal/testkit/fixture"
	"regstream/schemas"
)

const noFigures = `$$(".tile").length === 5 && $$(".tile .figure").every(node => node.textContent === "–")`

func TestLiveSaysWhatItDoesNotKnow(t *testing.T) {
	s := serve(t)
	stopService := s.runService()
	s.publish("a", rules, schemas.Metadata{})
	front := newFront(t, s)
	b := browse(t, front.URL)
	b.shows("td .badge", "current")
	b.shows(".tile", "No record was refused")

	front.hang(func(r *http.Request) bool { return r.URL.Path == "/api/live" })
	b.shows("[role=alert]", "does not answer. The list is as it was at")
	b.await(noFigures)
	front.mend()
	front.CloseClientConnections()
	b.await(`!$("[role=alert]") && !(` + noFigures + `)`)

	stopService()
	b.shows(".notice", "No service is running")
	fixture.Must(t, s.RestartEmpty())
	b.shows(".notice", "Kafka no longer has the topics")
	b.click("td a", "a")
	b.shows(".snippet", "anonymous account")
	b.click(".tabs a", "Pages")
	b.shows(".sheet h2", "Provisions whose pages Kafka no longer has")
	b.await(cards + " === 3")
}

func TestNoListIsCalledEmptyBeforeKafkaHasAnswered(t *testing.T) {
	s := serve(t, func(c *config.Config) { c.Brokers = []string{goneBroker(t)} })
	b := browse(t, s.url)
	b.shows("[role=alert]", "never reached Kafka")
	b.shows(".empty", "Waiting for Kafka")
	b.await(noFigures)
	for _, list := range []string{"Dead letters", "Held"} {
		b.click("nav a", list)
		b.shows("h1", list)
		b.await(`$("[role=alert]").textContent.includes("never reached Kafka") && !$(".empty")`)
	}
}
