// A server on Go's crypto/tls, net/http and quic-go, for the interop tests and the benchmarks.
// It listens on loopback, prints its port, and exits when its input closes.
package main

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"flag"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"os"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/quic-go/quic-go"
)

var groups = map[string]tls.CurveID{
	"X25519MLKEM768":     tls.X25519MLKEM768,
	"SecP256r1MLKEM768":  tls.SecP256r1MLKEM768,
	"SecP384r1MLKEM1024": tls.SecP384r1MLKEM1024,
	"x25519":             tls.X25519,
	"secp256r1":          tls.CurveP256,
	"secp384r1":          tls.CurveP384,
}

// With the head, about 700 bytes.
var smallReply = []byte(strings.Repeat("r", 520))

var (
	mutex    sync.Mutex
	seen     = map[string]int{}
	restarts = make(chan struct{})
	// Over QUIC.
	handshakes, resumptions atomic.Int64
)

func describe(r *http.Request) string {
	group := "none"
	for name, id := range groups {
		if id == r.TLS.CurveID {
			group = name
		}
	}
	return fmt.Sprintf("%s %s %s resumed=%t", r.Proto, tls.VersionName(r.TLS.Version), group, r.TLS.DidResume)
}

// Takes the body in pieces, and rests after each if the query has a pause in microseconds.
func consume(r *http.Request) int64 {
	pause, _ := strconv.Atoi(r.URL.Query().Get("pause"))
	piece := make([]byte, 1<<20)
	var total int64
	for {
		count, err := io.ReadFull(r.Body, piece)
		total += int64(count)
		if err != nil {
			return total
		}
		time.Sleep(time.Duration(pause) * time.Microsecond)
	}
}

func handle(w http.ResponseWriter, r *http.Request) {
	if r.URL.RawQuery == "close" {
		w.Header().Set("Connection", "close")
	}
	if note := r.Header.Get("X-Amz-Meta-Note"); note != "" {
		w.Header().Set("X-Amz-Meta-Note", note)
	}
	if strings.HasPrefix(r.URL.Path, "/bucket/") {
		serveS3(w, r)
		return
	}
	switch r.URL.Path {
	case "/aws/":
		serveJSON(w, r)
	case "/uploaded":
		fmt.Fprint(w, uploaded.Swap(0))
	case "/info":
		fmt.Fprint(w, describe(r))
	case "/echo":
		control := http.NewResponseController(w)
		control.EnableFullDuplex()
		for piece, err := make([]byte, 32<<10), error(nil); err == nil; {
			var count int
			count, err = r.Body.Read(piece)
			w.Write(piece[:count])
			control.Flush()
		}
	case "/download":
		size, _ := strconv.ParseInt(r.URL.Query().Get("size"), 10, 64)
		w.Header().Set("Content-Length", fmt.Sprint(size))
		for piece := make([]byte, 1<<20); size > 0; size -= int64(len(piece)) {
			if _, err := w.Write(piece[:min(size, int64(len(piece)))]); err != nil {
				return
			}
		}
	case "/upload":
		// net/http does this by itself, and quic-go does not.
		if r.ProtoMajor == 3 && r.Header.Get("Expect") != "" {
			w.WriteHeader(http.StatusContinue)
		}
		fmt.Fprint(w, consume(r))
	case "/hold":
		http.NewResponseController(w).Flush()
		<-r.Context().Done()
	case "/trickle":
		for r.Context().Err() == nil {
			w.Write(smallReply)
			http.NewResponseController(w).Flush()
			time.Sleep(20 * time.Millisecond)
		}
	case "/broken":
		w.Write(smallReply)
		http.NewResponseController(w).Flush()
		panic(http.ErrAbortHandler)
	case "/drop":
		panic(http.ErrAbortHandler)
	case "/count":
		body, _ := io.ReadAll(r.Body)
		mutex.Lock()
		seen[string(body)]++
		times := seen[string(body)]
		mutex.Unlock()
		fmt.Fprint(w, times)
	case "/handshakes":
		fmt.Fprint(w, handshakes.Swap(0), " ", resumptions.Swap(0))
	case "/restart":
		restarts <- struct{}{}
	default:
		io.Copy(io.Discard, r.Body)
		w.Header().Set("Content-Type", "application/x-amz-json-1.1")
		w.Header().Set("X-Amzn-Requestid", "0f8a6c2e-5b1d-4e7a-9c3f-2d6b8e1a4c70")
		w.Write(smallReply)
	}
}

// One server's share of a socket that outlives it.
type turn struct {
	net.Listener
	connections chan net.Conn
	over        chan struct{}
}

func (t turn) Accept() (net.Conn, error) {
	select {
	case connection := <-t.connections:
		return connection, nil
	case <-t.over:
		return nil, net.ErrClosed
	}
}

func (t turn) Close() error {
	close(t.over)
	return nil
}

// Unlike tls.LoadX509KeyPair it checks nothing, so that a test can serve a bad certificate, or one without its key.
func loadIdentity(path string) (identity tls.Certificate) {
	rest, err := os.ReadFile(path)
	for block, rest := pem.Decode(rest); block != nil; block, rest = pem.Decode(rest) {
		if block.Type == "CERTIFICATE" {
			identity.Certificate = append(identity.Certificate, block.Bytes)
		} else {
			identity.PrivateKey, err = x509.ParsePKCS8PrivateKey(block.Bytes)
		}
	}
	if err != nil {
		log.Fatal(err)
	}
	return identity
}

// Listens on a TCP port whose number is free for UDP too.
func listen() net.Listener {
	for {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		if err != nil {
			log.Fatal(err)
		}
		socket, err := net.ListenPacket("udp", listener.Addr().String())
		if err == nil {
			socket.Close()
			return listener
		}
		if !errors.Is(err, syscall.EADDRINUSE) {
			log.Fatal(err)
		}
		listener.Close()
	}
}

func main() {
	cert := flag.String("cert", "", "a PEM file with the chain and the key")
	group := flag.String("group", "", "the only group to accept")
	maxVersion := flag.Uint("max-version", tls.VersionTLS13, "as on the wire")
	tickets := flag.Bool("tickets", false, "give session tickets")
	http2 := flag.Bool("http2", false, "speak HTTP/2 too")
	withHttp3 := flag.Bool("http3", false, "speak HTTP/3 too, on the same port")
	gateway := flag.Int("gateway", 0, "only pass HTTP/3 on this UDP port to the HTTP/2 server on that TCP port")
	askCertificate := flag.Bool("ask-certificate", false, "ask for a client certificate, and take any or none")
	flag.Parse()

	config := &tls.Config{
		Certificates:           []tls.Certificate{loadIdentity(*cert)},
		MinVersion:             tls.VersionTLS10,
		MaxVersion:             uint16(*maxVersion),
		SessionTicketsDisabled: !*tickets,
	}
	if *group != "" {
		config.CurvePreferences = []tls.CurveID{groups[*group]}
	}
	if *askCertificate {
		config.ClientAuth = tls.RequestClientCert
	}
	if *gateway != 0 {
		address := fmt.Sprint("127.0.0.1:", *gateway)
		serveQuic(address, config, func(connection *quic.Conn) { relayToHttp2(address, connection) })
		fmt.Println(*gateway)
		io.Copy(io.Discard, os.Stdin)
		return
	}
	var protocols http.Protocols
	protocols.SetHTTP1(true)
	protocols.SetHTTP2(*http2)

	listener := listen()
	if *withHttp3 {
		serveQuic(listener.Addr().String(), config, func(connection *quic.Conn) {
			handshakes.Add(1)
			if connection.ConnectionState().TLS.DidResume {
				resumptions.Add(1)
			}
			serveHttp3(connection, http.HandlerFunc(handle))
		})
	}
	connections := make(chan net.Conn)
	acceptOnNodes(listener, connections)
	fmt.Println(listener.Addr().(*net.TCPAddr).Port)
	go func() {
		io.Copy(io.Discard, os.Stdin)
		os.Exit(0)
	}()
	for {
		server := &http.Server{
			Handler:   http.HandlerFunc(handle),
			TLSConfig: config.Clone(),
			Protocols: &protocols,
			ErrorLog:  log.New(io.Discard, "", 0),
		}
		go server.ServeTLS(turn{listener, connections, make(chan struct{})}, "", "")
		<-restarts
		go server.Shutdown(context.Background())
	}
}
