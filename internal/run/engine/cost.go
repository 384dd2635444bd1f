package engine

import (
	"cmp"

	"skillbench/internal/run/llm"
	"skillbench/internal/run/settings"
)

// What cached input costs, as a share of the price of input, unless the settings say otherwise.
const (
	cacheReadShare  = 0.1
	cacheWriteShare = 1.25
)

// costOf returns US dollars.
func costOf(usage llm.Usage, cached llm.Cached, price settings.Price) float64 {
	readPrice := cmp.Or(price.CacheRead, new(price.Input*cacheReadShare))
	writePrice := cmp.Or(price.CacheWrite, new(price.Input*cacheWriteShare))
	total := float64(max(0, usage.In-cached.Read-cached.Written)) * price.Input
	total += float64(cached.Read) * *readPrice
	total += float64(cached.Written) * *writePrice
	total += float64(usage.Out) * price.Output
	return total / 1e6
}

// totalOf adds up the stages. The cost is nil unless every model that was used has a price.
func totalOf(stages []StageResult) (usage llm.Usage, cost *float64) {
	sum, allPriced := 0.0, true
	for _, stage := range stages {
		usage = usage.Plus(stage.Usage)
		if stage.Cost != nil {
			sum += *stage.Cost
			cost = &sum
		} else if stage.Model != "" {
			allPriced = false
		}
	}
	if !allPriced {
		return usage, nil
	}
	return usage, cost
}
