package watch

import (
	"context"
	"encoding/json"
	"errors"
	"net/url"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/version"
	"k8s.io/client-go/rest"
)

// version returns the server's version, which decides two details of STATUS. It is
// also the quick test of whether the server is there, so any answer will do.
func (c *Cluster) version(ctx context.Context) (string, error) {
	c.link.answered.Store(false)
	var info version.Info
	if err := getJSON(ctx, c.Core.Get().AbsPath("/version").MaxRetries(0), &info); errors.As(err, new(*url.Error)) {
		return "", err
	}
	return info.GitVersion, nil
}

// Pods lists the target's pods once.
func (c *Cluster) Pods(ctx context.Context, t Target) ([]corev1.Pod, error) {
	var list corev1.PodList
	if err := getJSON(ctx, c.podRequest(t), &list); err != nil {
		return nil, c.Explain(err)
	}
	return list.Items, nil
}

// Names lists the names of a core resource, such as pods or namespaces.
func (c *Cluster) Names(ctx context.Context, namespace, resource string) (names []string, err error) {
	var list metav1.PartialObjectMetadataList
	err = getJSON(ctx, c.Core.Get().Namespace(namespace).Resource(resource).Param("limit", "5000").
		SetHeader("Accept", "application/json;as=PartialObjectMetadataList;g=meta.k8s.io;v=v1, application/json"), &list)
	for _, item := range list.Items {
		names = append(names, item.Name)
	}
	return names, err
}

func getJSON(ctx context.Context, r *rest.Request, into any) error {
	result := r.Do(ctx)
	if err := result.Error(); err != nil {
		return err
	}
	body, _ := result.Raw() // its error is the one above
	return json.Unmarshal(body, into)
}
