package apiserver

import (
	"net"
	"net/http"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
)

// Fault sees each request first. It returns the writer for the server to answer
// on, or nil if it has dealt with the request itself.
type Fault func(http.ResponseWriter, Request) http.ResponseWriter

// SetFault sets the fault for requests from now on. With nil the server behaves.
func (s *Server) SetFault(fault Fault) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.fault = fault
}

// Only limits a fault to the requests that match.
func (f Fault) Only(match func(Request) bool) Fault {
	return func(w http.ResponseWriter, r Request) http.ResponseWriter {
		if !match(r) {
			return w
		}
		return f(w, r)
	}
}

// Refuse answers with a status code and, unless it is empty, a Retry-After header.
func Refuse(code int, retryAfter string) Fault {
	return func(w http.ResponseWriter, r Request) http.ResponseWriter {
		if retryAfter != "" {
			w.Header().Set("Retry-After", retryAfter)
		}
		refuse(w, apierrors.NewGenericServerResponse(code, r.Method, r.groupResource(), r.Name, "refused", 0, false))
		return nil
	}
}

// Silence never answers.
func Silence() Fault {
	return func(_ http.ResponseWriter, r Request) http.ResponseWriter {
		<-r.Context().Done()
		return nil
	}
}

// HoldHeaders sends nothing until there is some body, as a buffering proxy does.
func HoldHeaders() Fault {
	return func(w http.ResponseWriter, _ Request) http.ResponseWriter { return &holder{ResponseWriter: w} }
}

type holder struct {
	http.ResponseWriter
	written bool
}

func (h *holder) Write(body []byte) (int, error) {
	h.written = true
	return h.ResponseWriter.Write(body)
}

func (h *holder) Flush() {
	if h.written {
		h.ResponseWriter.(http.Flusher).Flush()
	}
}

// JSONOnly answers in JSON whatever was asked for.
func JSONOnly() Fault {
	return func(w http.ResponseWriter, r Request) http.ResponseWriter {
		r.Header.Del("Accept")
		return w
	}
}

// Cut closes every open connection in mid-stream. New ones are accepted.
func (s *Server) Cut() {
	s.mu.Lock()
	defer s.mu.Unlock()
	for connection := range s.connections {
		_ = connection.Close() // it may have closed by itself
	}
}

// SetDown cuts the connections and refuses new ones, or accepts them again.
func (s *Server) SetDown(down bool) {
	s.mu.Lock()
	s.down = down
	s.mu.Unlock()
	if down {
		s.Cut()
	}
}

func (s *Server) track(connection net.Conn, state http.ConnState) {
	s.mu.Lock()
	defer s.mu.Unlock()
	switch {
	case state == http.StateClosed:
		delete(s.connections, connection)
	case s.down:
		_ = connection.Close() // it may have closed by itself
	default:
		s.connections[connection] = true
	}
}
