package main

import (
	"context"
	"crypto/tls"
	"flag"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httputil"
	"strings"
	"time"

	"github.com/quic-go/quic-go"
	"github.com/quic-go/quic-go/http3"
)

var (
	maxStreams = flag.Int64("max-streams", 100, "for each QUIC connection")
	rejections = flag.Int("reject", 0, "reject this many requests of each QUIC connection, unprocessed")
	window     = flag.Uint64("window", 0, "the initial window of a QUIC stream, in place of quic-go's")
	refuseHead = flag.Bool("refuse-head", false, "refuse a QUIC connection's first request unread")
	quicAlpn   = flag.String("alpn", http3.NextProtoH3, "the one protocol to accept over QUIC")
)

const maxHeaderBytes = 1 << 20

// Listens on UDP, and returns when it does.
func serveQuic(address string, config *tls.Config, serve func(*quic.Conn)) {
	config = config.Clone()
	config.NextProtos = strings.Fields(*quicAlpn)
	socket, err := listenUDP(address)
	if err != nil {
		log.Fatal(err)
	}
	listener, err := quic.Listen(socket, config, &quic.Config{MaxIncomingStreams: *maxStreams, InitialStreamReceiveWindow: *window})
	if err != nil {
		log.Fatal(err)
	}
	go func() {
		for {
			connection, err := listener.Accept(context.Background())
			if err != nil {
				log.Fatal(err)
			}
			go serve(connection)
		}
	}()
}

// A request for /goaway makes its connection the last to be answered there.
func serveHttp3(connection *quic.Conn, handler http.Handler) {
	if *refuseHead {
		refuseUnread(connection)
		return
	}
	for range *rejections {
		if stream, err := connection.AcceptStream(context.Background()); err == nil {
			stream.CancelRead(quic.StreamErrorCode(http3.ErrCodeRequestRejected))
			stream.CancelWrite(quic.StreamErrorCode(http3.ErrCodeRequestRejected))
		}
	}
	server := &http3.Server{MaxHeaderBytes: maxHeaderBytes}
	server.Handler = http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/goaway" {
			go server.Shutdown(context.Background())
		}
		handler.ServeHTTP(w, r)
	})
	server.ServeQUICConn(connection)
}

// Answers one request with 403, and neither reads nor stops it. The next gets 200 if the client has reset the first,
// and 500 if it has ended it as though it were whole.
func refuseUnread(connection *quic.Conn) {
	answer := func(stream *quic.Stream, status string) {
		// A HEADERS frame with one literal field, which takes its name from entry 24 of QPACK's static table.
		stream.Write(append([]byte{1, 8, 0, 0, 0x5f, 24 - 15, 3}, status...))
		stream.Close()
	}
	first, err := connection.AcceptStream(context.Background())
	if err != nil {
		return
	}
	answer(first, "403")
	second, err := connection.AcceptStream(context.Background())
	if err != nil {
		return
	}
	if _, err := io.Copy(io.Discard, first); err != nil {
		answer(second, "200")
	} else {
		answer(second, "500")
	}
}

// Ends the QUIC connection when the TCP connection behind it ends.
type paired struct {
	net.Conn
	front *quic.Conn
}

func (p paired) Close() error {
	go p.front.CloseWithError(quic.ApplicationErrorCode(http3.ErrCodeNoError), "")
	return p.Conn.Close()
}

// Gives each QUIC connection an HTTP/2 connection of its own to the test's server, which so sees and counts both alike.
func relayToHttp2(address string, connection *quic.Conn) {
	transport := &http.Transport{
		// The server is this test's own, on loopback.
		TLSClientConfig:        &tls.Config{InsecureSkipVerify: true},
		ForceAttemptHTTP2:      true,
		ExpectContinueTimeout:  2 * time.Second,
		DisableCompression:     true,
		MaxResponseHeaderBytes: maxHeaderBytes,
		HTTP2:                  &http.HTTP2Config{MaxReceiveBufferPerStream: 256 << 10},
		DialContext: func(context.Context, string, string) (net.Conn, error) {
			behind, err := net.Dial("tcp", address)
			return paired{behind, connection}, err
		},
	}
	behind, err := transport.NewClientConn(context.Background(), "https", address)
	if err != nil {
		connection.CloseWithError(quic.ApplicationErrorCode(http3.ErrCodeInternalError), "")
		return
	}
	defer behind.Close()
	proxy := &httputil.ReverseProxy{
		Rewrite:       func(r *httputil.ProxyRequest) { r.Out.URL.Scheme, r.Out.URL.Host = "https", address },
		Transport:     behind,
		FlushInterval: -1,
		ModifyResponse: func(r *http.Response) error {
			if r.StatusCode == http.StatusNotModified {
				r.Body = http.NoBody
			}
			return nil
		},
		ErrorLog:     log.New(io.Discard, "", 0),
		ErrorHandler: func(http.ResponseWriter, *http.Request, error) { panic(http.ErrAbortHandler) },
	}
	serveHttp3(connection, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.TLS.HelloRetryRequest {
			w.Header().Set("X-Hello-Retry", "true")
		}
		if r.URL.Path == "/answer-and-fail" {
			answerAndFail(w)
			return
		}
		if r.URL.Path == "/answer-first" {
			answerFirst(w, r, behind, address)
			return
		}
		// With this, the proxy breaks a response off where its source did.
		proxy.ServeHTTP(w, r.WithContext(context.WithValue(r.Context(), http.ServerContextKey, &http.Server{})))
	}))
	<-connection.Context().Done()
}

// Sends a whole 200, and then stops the request with an error.
func answerAndFail(w http.ResponseWriter) {
	http.NewResponseController(w).Flush()
	stream := w.(http3.HTTPStreamer).HTTPStream()
	stream.Close()
	stream.CancelRead(quic.StreamErrorCode(http3.ErrCodeInternalError))
}

// Sends a whole 200, and then passes the request on as /answered. A reverse proxy would stop reading at the answer's end.
func answerFirst(w http.ResponseWriter, r *http.Request, behind http.RoundTripper, address string) {
	w.Header().Set("Content-Length", "0")
	http.NewResponseController(w).Flush()
	stream := w.(http3.HTTPStreamer).HTTPStream()
	stream.Close()
	request, _ := http.NewRequest(r.Method, "https://"+address+"/answered", io.NopCloser(stream))
	if response, err := behind.RoundTrip(request); err == nil {
		response.Body.Close()
	}
}
