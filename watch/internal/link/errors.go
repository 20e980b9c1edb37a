package link

import (
	"errors"
	"net/http"
	"net/url"
	"regexp"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
)

var (
	// ErrNoAnswer means that the server said nothing for too long.
	ErrNoAnswer = errors.New("no answer")

	errBusy         = apierrors.NewTooManyRequests("the server is busy", 0)
	errUnauthorized = apierrors.NewUnauthorized("the credentials were refused")
	errSigningIn    = errors.New("waiting for the credential plugin")
)

// unreachableError is a request that was sent and got no answer. An error without
// it comes from before the wire: from getting the credentials.
type unreachableError struct{ error }

func (e unreachableError) Unwrap() error { return e.error }

// Answered reports whether a request that ended with err got an answer of any kind.
func Answered(err error) bool {
	var status apierrors.APIStatus
	return err == nil || errors.As(err, &status)
}

// IsBusy reports whether the server answered 429.
func IsBusy(err error) bool { return apierrors.IsTooManyRequests(err) }

// IsUnreachable reports whether a request was sent and got no answer.
func IsUnreachable(err error) bool { return errors.As(err, &unreachableError{}) }

// IsOutage reports whether the server seems not to be there, or a proxy says so.
func IsOutage(err error) bool {
	var status apierrors.APIStatus
	if !errors.As(err, &status) {
		return IsUnreachable(err)
	}
	code := status.Status().Code
	return code >= http.StatusBadGateway && code <= http.StatusGatewayTimeout
}

// IsPingTimeout reports whether an HTTP/2 connection was given up after PingPatience of silence.
func IsPingTimeout(err error) bool {
	return strings.Contains(err.Error(), "client connection lost") // net/http gives it no type
}

// toKubelet matches the API server's own request for a log, in its error.
var toKubelet = regexp.MustCompile(`^.*Get "?https?://\S*/containerLogs/\S*?"?: `)

// Brief returns an error's cause without the request's address.
func Brief(err error) string {
	var request *url.Error
	if errors.As(err, &request) {
		err = request.Err
	}
	switch text := err.Error(); {
	case toKubelet.MatchString(text):
		return "the kubelet cannot be reached: " + toKubelet.ReplaceAllString(text, "")
	case IsBusy(err):
		return errBusy.Error()
	case apierrors.IsUnauthorized(err):
		return errUnauthorized.Error()
	case strings.Contains(text, "connection refused"):
		return "connection refused"
	case strings.HasSuffix(text, "EOF"), strings.Contains(text, "connection reset"), strings.Contains(text, "broken pipe"):
		return "connection closed"
	case IsPingTimeout(err):
		return ErrNoAnswer.Error()
	default:
		return text
	}
}
