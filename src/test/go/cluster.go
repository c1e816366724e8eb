package main

import (
	"flag"
	"fmt"
	"log"
	"net"
	"strconv"
	"strings"
	"sync"
	"time"
)

var nodeRates = flag.String("nodes", "", "rates in MB/s, with commas between: node N is 127.0.0.N, and moves that much each way")

// Shares a rate among all who call it.
type pacer struct {
	mutex          sync.Mutex
	bytesPerSecond float64
	busyUntil      time.Time
}

// Returns when the bytes have had their time. A little slack makes up for sleeps that run over.
func (p *pacer) pass(bytes int) {
	p.mutex.Lock()
	if earliest := time.Now().Add(-5 * time.Millisecond); p.busyUntil.Before(earliest) {
		p.busyUntil = earliest
	}
	p.busyUntil = p.busyUntil.Add(time.Duration(float64(bytes) / p.bytesPerSecond * float64(time.Second)))
	due := p.busyUntil
	p.mutex.Unlock()
	time.Sleep(time.Until(due))
}

type pacedConn struct {
	net.Conn
	in, out *pacer
}

func (c pacedConn) Read(buffer []byte) (int, error) {
	count, err := c.Conn.Read(buffer)
	c.in.pass(count)
	return count, err
}

func (c pacedConn) Write(data []byte) (int, error) {
	c.out.pass(len(data))
	return c.Conn.Write(data)
}

// Accepts on the first listener, and on its port at each further node.
func acceptOnNodes(first net.Listener, connections chan<- net.Conn) {
	if *nodeRates == "" {
		go accept(first, connections, distant)
		return
	}
	for i, text := range strings.Split(*nodeRates, ",") {
		rate, err := strconv.ParseFloat(text, 64)
		listener := first
		if err == nil && i > 0 {
			listener, err = net.Listen("tcp", fmt.Sprintf("127.0.0.%d:%d", i+1, first.Addr().(*net.TCPAddr).Port))
		}
		if err != nil {
			log.Fatal(err)
		}
		in, out := &pacer{bytesPerSecond: rate * 1e6}, &pacer{bytesPerSecond: rate * 1e6}
		go accept(listener, connections, func(connection net.Conn) net.Conn {
			return distant(pacedConn{connection, in, out})
		})
	}
}

func accept(listener net.Listener, connections chan<- net.Conn, wrap func(net.Conn) net.Conn) {
	for {
		if connection, err := listener.Accept(); err == nil {
			connections <- wrap(connection)
		}
	}
}
