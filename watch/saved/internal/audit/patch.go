package audit

import (
	"bytes"
	"encoding/json"
	"fmt"

	jsonpatch "gopkg.in/evanphx/json-patch.v4"
	"k8s.io/apimachinery/pkg/runtime"
	utiljson "k8s.io/apimachinery/pkg/util/json"
	"k8s.io/apimachinery/pkg/util/strategicpatch"

	"podtimeline/watch/limits"
)

// maxPatchBytes is far above any status. Merging takes time by the square of a list's length.
const maxPatchBytes = 512 << 10

func init() { jsonpatch.AccumulatedCopySizeLimit = maxPatchBytes }

// patched returns a new object. The log does not give a patch's type: a list is a JSON patch,
// and anything else is merged as the kubelet's patches are.
func patched[T any](old *T, patch []byte) (_ *T, err error) {
	if len(patch) > maxPatchBytes {
		return nil, fmt.Errorf("its patch is larger than %d KiB", maxPatchBytes>>10)
	}
	// Both libraries panic on some patches that no server would have accepted.
	defer func() {
		if failure := recover(); failure != nil {
			err = fmt.Errorf("its patch cannot be applied: %v", failure)
		}
	}()
	if bytes.HasPrefix(patch, []byte("[")) {
		return withOperations(old, patch)
	}
	var changes map[string]any
	if err := utiljson.Unmarshal(patch, &changes); err != nil {
		return nil, err
	}
	fields, err := runtime.DefaultUnstructuredConverter.ToUnstructured(old)
	if err != nil {
		return nil, err
	}
	if fields, err = strategicpatch.StrategicMergeMapPatch(fields, changes, old); err != nil {
		return nil, err
	}
	now := new(T)
	return now, runtime.DefaultUnstructuredConverter.FromUnstructured(fields, now)
}

func withOperations[T any](old *T, patch []byte) (*T, error) {
	operations, err := jsonpatch.DecodePatch(patch)
	if err != nil {
		return nil, err
	}
	text, err := json.Marshal(old)
	if err != nil {
		return nil, err
	}
	if text, err = operations.Apply(text); err != nil {
		return nil, err
	}
	if err := limits.JSON[T](text); err != nil {
		return nil, err
	}
	now := new(T)
	return now, json.Unmarshal(text, now)
}
