package check

import (
	"context"
	"errors"
	"fmt"

	"regstream/internal/kafka/events"
	"regstream/schemas"
)

func checkRegistry(ctx context.Context, client *events.Client, written []schemas.Event, registry area) {
	address := client.Config.Registry.URL
	if address == "" {
		registry.skip("registry.url is not set")
		return
	}
	if len(written) == 0 {
		if refusal, refused := errors.AsType[*events.RegistryError](client.TryLookup(ctx)); refused {
			registry.fail(refusal.Error(), refusal.Remedy)
		}
		registry.okIfSilent(address + " answers")
		return
	}
	unregistered := 0
	for _, event := range written {
		registered, err := client.TrySchema(ctx, event)
		if refusal, refused := errors.AsType[*events.RegistryError](err); refused {
			registry.fail(refusal.Error(), refusal.Remedy)
			if !refusal.OfASubject {
				return
			}
		}
		if !registered {
			unregistered++
		}
	}
	if unregistered == 0 {
		registry.okIfSilent(address + " has every schema that the command writes")
		return
	}
	registry.okIfSilent(fmt.Sprintf("%s answers; start-up will register %d of %d schemas, and the right to do so "+
		"was not tried", address, unregistered, len(written)))
}
