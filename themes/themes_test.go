package themes

import (
	"image/color"
	"math"
	"testing"
)

func luminance(c color.Color) float64 {
	r, g, b, _ := c.RGBA()
	linear := func(v uint32) float64 { return math.Pow((float64(v)/0xffff+0.055)/1.055, 2.4) }
	return 0.2126*linear(r) + 0.7152*linear(g) + 0.0722*linear(b)
}

func TestTextIsLegibleOnBackgroundAndSelection(t *testing.T) {
	for _, theme := range all {
		for ground, least := range map[Role]float64{Background: 4.5, Selection: 3.9} {
			for role := Text; role < Selection && theme.Color(ground) != nil; role++ {
				a, b := luminance(theme.Color(role))+0.05, luminance(theme.Color(ground))+0.05
				if contrast := max(a/b, b/a); role != Border && contrast < least {
					t.Errorf("%s: role %d on %d has a contrast of %.1f", theme.Name, role, ground, contrast)
				}
			}
		}
	}
}
