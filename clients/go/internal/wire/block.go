package wire

// How many values a block holds, and how many items of lists. A value that a bot keeps holds its block in memory,
// with all that the others point to. Larger blocks give the collector more to mark than they save.
const (
	blockValues = 16
	blockItems  = 64
)

// A Block hands out values that were allocated together. Each is handed out once, so a bot may keep or change it.
type Block[T any] struct {
	values []T
	used   int
}

// One returns a zero value.
func (b *Block[T]) One() *T {
	if b.used == len(b.values) {
		b.values, b.used = make([]T, blockValues), 0
	}
	b.used++
	return &b.values[b.used-1]
}

// List returns an empty list that has room for so many values, and no more.
func (b *Block[T]) List(room int) []T {
	if b.used+room > len(b.values) {
		b.values, b.used = make([]T, max(room, blockItems)), 0
	}
	start := b.used
	b.used += room
	return b.values[start:start:b.used]
}
