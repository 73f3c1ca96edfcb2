package files

import "fmt"

// Budget is a resource limit that a file shares with all the files that it references.
type Budget struct {
	owner string
	unit  string
	limit int
	used  int
}

// NewBudget returns a budget of limit units. owner, such as "a map", and unit, such as "layers", appear in its error.
func NewBudget(owner string, limit int, unit string) Budget {
	return Budget{owner: owner, unit: unit, limit: limit}
}

// Spend adds count to the units used, and returns an error if their total exceeds the limit.
func (b *Budget) Spend(count int) error {
	b.used += count
	if b.used > b.limit {
		return fmt.Errorf("%s holds at most %d %s", b.owner, b.limit, b.unit)
	}
	return nil
}
