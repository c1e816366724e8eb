package main

import (
	"bytes"
	"flag"
	"net"
	"time"
)

var roundTrip = flag.Duration("round-trip", 0, "hold back all that the server sends for this long")

// Runs each task one round trip after it was added, in order. It holds a bounded number, so that a writer waits.
type delayLine chan delayedTask

type delayedTask struct {
	due time.Time
	run func()
}

func newDelayLine(capacity int) delayLine {
	line := make(delayLine, capacity)
	go func() {
		for task := range line {
			time.Sleep(time.Until(task.due))
			task.run()
		}
	}()
	return line
}

func (line delayLine) add(run func()) {
	line <- delayedTask{time.Now().Add(*roundTrip), run}
}

// It delays bytes and not packets, so TCP's own windows do not show through it.
type distantConn struct {
	net.Conn
	line delayLine
}

func distant(connection net.Conn) net.Conn {
	if *roundTrip == 0 {
		return connection
	}
	// 64 MiB of TLS records.
	return distantConn{connection, newDelayLine(4096)}
}

func (c distantConn) Write(data []byte) (int, error) {
	held := bytes.Clone(data)
	c.line.add(func() { c.Conn.Write(held) })
	return len(data), nil
}

// A deadline is meant for the call, and would cut off bytes that are held.
func (c distantConn) SetWriteDeadline(time.Time) error {
	return nil
}

func (c distantConn) Close() error {
	c.line.add(func() { c.Conn.Close() })
	return nil
}

type distantSocket struct {
	*net.UDPConn
	line delayLine
}

func listenUDP(address string) (net.PacketConn, error) {
	socket, err := net.ListenPacket("udp", address)
	if err != nil || *roundTrip == 0 {
		return socket, err
	}
	return distantSocket{socket.(*net.UDPConn), newDelayLine(1 << 16)}, nil
}

// quic-go sends through this method alone.
func (s distantSocket) WriteMsgUDP(data, control []byte, to *net.UDPAddr) (int, int, error) {
	held, heldControl := bytes.Clone(data), bytes.Clone(control)
	s.line.add(func() { s.UDPConn.WriteMsgUDP(held, heldControl, to) })
	return len(data), len(control), nil
}
