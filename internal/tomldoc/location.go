package tomldoc

import (
	"cmp"

	"github.com/pelletier/go-toml/v2/unstable"
)

// document is the source text that the tables of one file share.
type document struct {
	name string
	text []byte
	// offsets holds the byte offset in text of each key and table header. toml.Unmarshal discards positions, so
	// recovering them takes a scan of the text. offsets is nil until something needs one, usually an error.
	offsets map[keyPath]int
}

// keyPath identifies a key in table number index of a top-level array, as the file spells both names.
// With an empty key it identifies the table's header, and with an empty array a key of the root table.
type keyPath struct {
	array string
	index int
	key   string
}

func (p keyPath) withKey(key string) keyPath {
	p.key = key
	return p
}

// findOffset returns the byte offset of the key with the given spelling, or of the table if it lacks that key.
func (t Table) findOffset(spelling string) int {
	if t.document.offsets == nil {
		t.document.scanOffsets()
	}
	offsets := t.document.offsets
	return cmp.Or(offsets[t.path.withKey(spelling)], offsets[t.path], offsets[keyPath{key: t.path.array}])
}

// scanOffsets fills d.offsets. The text is known to be valid TOML.
func (d *document) scanOffsets() {
	d.offsets = map[keyPath]int{}
	tableCounts := map[string]int{} // by array
	var currentTable keyPath

	var parser unstable.Parser
	parser.Reset(d.text)
	for parser.NextExpression() {
		expression := parser.Expression()
		keyParts := expression.Key()
		keyParts.Next()
		firstPart := keyParts.Node()
		name := string(firstPart.Data)

		if expression.Kind == unstable.KeyValue {
			d.recordOffset(currentTable.withKey(name), firstPart)
			if currentTable.array == "" {
				d.scanInlineTables(name, expression.Value())
			}
			continue
		}

		// The expression is a table header.
		d.recordOffset(keyPath{key: name}, firstPart)
		isSubtable := keyParts.Next()
		if isSubtable { // [array.key] defines a key in the array's latest table
			currentTable = keyPath{name, max(tableCounts[name]-1, 0), string(keyParts.Node().Data)}
		} else {
			currentTable = keyPath{array: name, index: tableCounts[name]}
			tableCounts[name]++
		}
		d.recordOffset(currentTable, firstPart)
	}
}

// scanInlineTables records the offsets in value if it is an array of inline tables: array = [{…}, {…}].
func (d *document) scanInlineTables(array string, value *unstable.Node) {
	if value.Kind != unstable.Array {
		return
	}
	path := keyPath{array: array}
	items := value.Children()
	for items.Next() {
		if items.Node().Kind == unstable.InlineTable {
			d.scanInlineTable(path, items.Node())
		}
		path.index++
	}
}

func (d *document) scanInlineTable(path keyPath, table *unstable.Node) {
	pairs := table.Children()
	for pairs.Next() {
		keyParts := pairs.Node().Key()
		keyParts.Next()
		firstPart := keyParts.Node()
		d.recordOffset(path, firstPart) // the first key stands for the header
		d.recordOffset(path.withKey(string(firstPart.Data)), firstPart)
	}
}

// recordOffset keeps the first offset that is recorded for path.
func (d *document) recordOffset(path keyPath, node *unstable.Node) {
	if _, ok := d.offsets[path]; !ok {
		d.offsets[path] = int(node.Raw.Offset)
	}
}
