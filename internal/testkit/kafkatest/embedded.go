package kafkatest

import (
	"net"
	"time"

	"github.com/twmb/franz-go/pkg/kfake"
)

// embedded is a cluster of kfake nodes.
type embedded struct {
	dir     string
	routes  []route
	cluster *kfake.Cluster
}

func (e *embedded) start() (err error) {
	unused := e.routes
	listen := func(_, _ string) (net.Listener, error) {
		r := unused[0]
		unused = unused[1:]
		return ListenWhenFree(r.target)
	}
	e.cluster, err = kfake.NewCluster(kfake.NumBrokers(len(e.routes)), kfake.DataDir(e.dir),
		kfake.GroupMinSessionTimeout(time.Second), kfake.ListenFn(listen))
	return err
}

func (e *embedded) stop() { e.cluster.Close() }

// kill closes the node's route too, which cuts every connection: kfake would go on serving those that it has.
func (e *embedded) kill(node int) error {
	if err := e.cluster.RemoveNode(int32(node)); err != nil {
		return err
	}
	e.cluster.RehashCoordinators()
	return e.routes[node].listener.Close()
}
