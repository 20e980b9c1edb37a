package limits

import (
	"bytes"

	yamlnodes "go.yaml.in/yaml/v3"
	"sigs.k8s.io/yaml"
)

const (
	// A YAML node takes hundreds of bytes while it is parsed. kubectl writes more than
	// bytesPerMark for each mark that can begin one.
	spareMarks   = 200_000
	bytesPerMark = 6
	// Aliases may make a document maxGrowth times its size, and spareBytes more.
	maxGrowth  = 10
	spareBytes = 64 << 10
)

// YAML converts one document to JSON, which is then for JSON to check.
func YAML(document []byte) ([]byte, error) {
	marks := 0
	for _, mark := range []string{"\n", ",", "[", "{", "- ", "? "} {
		marks += bytes.Count(document, []byte(mark))
	}
	if most := spareMarks + len(document)/bytesPerMark; marks > most {
		return nil, exceeded("its YAML has about %d entries with almost nothing in them, and the limit is %d", marks, most)
	}
	if mayHaveAliases := bytes.ContainsRune(document, '&') && bytes.ContainsRune(document, '*'); mayHaveAliases {
		var root yamlnodes.Node
		if err := yamlnodes.Unmarshal(document, &root); err != nil {
			return nil, err
		}
		e := expansion{most: spareBytes + maxGrowth*len(document), anchors: map[*yamlnodes.Node]int{}}
		if e.size(&root) > e.most {
			return nil, exceeded("its YAML aliases expand it to more than %d times its size", maxGrowth)
		}
	}
	return yaml.YAMLToJSON(document)
}

// expansion measures a document as it would be with its aliases written out.
type expansion struct {
	most    int
	anchors map[*yamlnodes.Node]int
}

// size stops counting a little above most.
func (e expansion) size(node *yamlnodes.Node) int {
	if node.Alias != nil {
		return e.anchors[node.Alias] // 0 inside its own anchor, which the conversion refuses
	}
	const punctuation = 4
	size := punctuation + len(node.Value)
	for _, child := range node.Content {
		size = min(size+e.size(child), e.most+1)
	}
	if node.Anchor != "" {
		e.anchors[node] = size
	}
	return size
}
