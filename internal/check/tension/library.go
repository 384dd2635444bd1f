package tension

import (
	"sync"

	"skillbench/internal/base/secrets"
	"skillbench/internal/base/work"
	"skillbench/internal/check/orders"
	"skillbench/model"
)

// Library reads the orders of each text once, and compares each two texts once. The zero value is ready, and any
// goroutine may use it. It forgets nothing, so it should not outlive the snapshot of its texts.
type Library struct {
	mutex    sync.Mutex
	texts    map[*model.Skill]*orders.Text
	compared map[[2]*model.Skill][]orders.Pair
}

// readers are kept because each remembers the words that it has seen.
var readers = sync.Pool{New: func() any { return new(orders.Reader) }}

// Read returns the orders of a skill or an instruction file. One that cannot be read has none, and lint says why.
// Reports quote orders, so their credentials are hidden here, where a whole key can still be recognised.
func Read(skill *model.Skill) *orders.Text {
	reader := readers.Get().(*orders.Reader)
	defer readers.Put(reader)
	contents, _ := skill.Contents()
	return reader.Read(secrets.Redact(contents.Body), contents.BodyLine)
}

// ReadAgainst is Read for only those orders that may clash with the orders of some other texts, which is quicker.
func ReadAgainst(skill *model.Skill, others []*orders.Text) *orders.Text {
	reader := readers.Get().(*orders.Reader)
	defer readers.Put(reader)
	contents, _ := skill.Contents()
	return reader.ReadAgainst(secrets.Redact(contents.Body), contents.BodyLine, others...)
}

// Orders is Read, once for each text.
func (l *Library) Orders(skill *model.Skill) *orders.Text {
	return remember(&l.mutex, &l.texts, skill, func() *orders.Text { return Read(skill) })
}

// ReadAll reads many texts at once, on all cores.
func (l *Library) ReadAll(skills []*model.Skill) {
	work.Each(len(skills), func(_ *struct{}, i int) { l.Orders(skills[i]) })
}

// Compare returns the clashes between two texts, and enough of their related pairs to choose the best from.
func (l *Library) Compare(first, second *model.Skill) []orders.Pair {
	return remember(&l.mutex, &l.compared, [2]*model.Skill{first, second}, func() []orders.Pair {
		return orders.Compare(l.Orders(first), l.Orders(second))
	})
}

// Clashes returns only the clashes between two texts, which takes much less time.
func (l *Library) Clashes(first, second *model.Skill) []orders.Pair {
	return orders.Clashes(l.Orders(first), l.Orders(second))
}

// remember returns the known value of a key, or else works it out without holding the lock.
func remember[K comparable, V any](mutex *sync.Mutex, known *map[K]V, key K, workOut func() V) V {
	mutex.Lock()
	value, isKnown := (*known)[key]
	mutex.Unlock()
	if isKnown {
		return value
	}
	value = workOut()
	mutex.Lock()
	defer mutex.Unlock()
	if *known == nil {
		*known = map[K]V{}
	}
	(*known)[key] = value
	return value
}
