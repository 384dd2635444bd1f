package content

import (
	"cmp"
	"slices"
	"strings"

	"skillbench/internal/app/composing"
	"skillbench/internal/base/words"
	"skillbench/themes"
	"skillbench/tui/internal/draw"
)

// share is a stretch of the bar, and its entry in the legend.
type share struct {
	name, texture string
	role          themes.Role
	tokens        int
}

// CostBar draws each block's share of the tokens, and below it a legend of at most legendRows rows. The bar has
// exactly the stretches that the legend names: the blocks for which the legend has no room make up one last stretch.
func CostBar(blocks []composing.Block, width, legendRows int) draw.Block {
	named := largestOfEachColour(blocks)
	for {
		shares := sharesOf(blocks, named)
		legend := legendOf(shares, width)
		if len(legend) <= legendRows || len(named) == 0 {
			return append(draw.Block{barOf(shares, width)}, legend...)
		}
		named = named[:len(named)-1]
	}
}

// largestOfEachColour returns the numbers of the blocks that the legend may name, the largest first.
func largestOfEachColour(blocks []composing.Block) (named []int) {
	bySize := make([]int, len(blocks))
	for i := range bySize {
		bySize[i] = i
	}
	slices.SortStableFunc(bySize, func(a, b int) int { return cmp.Compare(blocks[b].Tokens, blocks[a].Tokens) })
	for _, i := range bySize {
		if !slices.ContainsFunc(named, func(other int) bool { return blockRole(other) == blockRole(i) }) {
			named = append(named, i)
		}
	}
	return named
}

// sharesOf gives a named block the colour of its heading. Neighbours also differ in texture, for want of colour.
func sharesOf(blocks []composing.Block, named []int) (shares []share) {
	textures := []string{"█", "▓"}
	rest := share{name: "the rest", texture: "░", role: themes.Muted}
	for i, block := range blocks {
		if !slices.Contains(named, i) {
			rest.tokens += block.Tokens
			continue
		}
		texture := textures[len(shares)%len(textures)]
		shares = append(shares, share{name: block.Name(), texture: texture, role: blockRole(i), tokens: block.Tokens})
	}
	if rest.tokens > 0 {
		shares = append(shares, rest)
	}
	return shares
}

// barOf gives each share one cell, and divides the other cells by tokens.
func barOf(shares []share, width int) (bar draw.Line) {
	total := 0
	for _, s := range shares {
		total += s.tokens
	}
	spare := max(0, width-len(shares))
	sum, drawn := 0, 0
	for _, s := range shares {
		sum += s.tokens
		end := sum * spare / max(1, total)
		bar = append(bar, draw.In(s.role, strings.Repeat(s.texture, 1+end-drawn)))
		drawn = end
	}
	return bar
}

func legendOf(shares []share, width int) draw.Block {
	entries := make([]draw.Line, len(shares))
	for i, s := range shares {
		count := draw.Line{draw.Muted(" " + words.Number(s.tokens))}
		name := draw.Line{draw.In(s.role, s.texture+" "+s.name)}
		entries[i] = append(name.Clip(width-count.Width()), count...)
	}
	return draw.Flow(entries, width)
}
