package watch

import (
	"testing"
	"time"

	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
)

func TestFlagsApplyToAPodsServiceAccount(t *testing.T) {
	overrides := &clientcmd.ConfigOverrides{Timeout: "30s"}
	overrides.AuthInfo.Impersonate, overrides.AuthInfo.ImpersonateGroups = "guest", []string{"guests"}
	inCluster := &rest.Config{BearerTokenFile: "token"}
	err := applyInAPod(inCluster, overrides)
	if as := inCluster.Impersonate; err != nil || as.UserName != "guest" || len(as.Groups) != 1 || inCluster.Timeout != 30*time.Second {
		t.Errorf("got %+v, %v", inCluster, err)
	}
	if overrides.Timeout = "soon"; applyInAPod(inCluster, overrides) == nil {
		t.Error("a timeout that is no duration was taken")
	}
}
