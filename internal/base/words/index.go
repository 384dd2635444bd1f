package words

import "strings"

// frequency is the higher, the more often a byte occurs in Markdown. It is 0 for the rare ones.
var frequency = func() (table [256]uint8) {
	const rarestFirst = "_ECTSAI|x()#\"/:kv,wb*y.`gf-m\npuhdclrsnioate "
	for i := range len(rarestFirst) {
		table[rarestFirst[i]] = uint8(i + 1)
	}
	return table
}()

// Index is strings.Index for a whole file. It stops only at the part's rarest byte, and not at each of its first.
func Index(text, part string) int {
	const shortText = 128
	if len(text) <= max(shortText, len(part)) || part == "" {
		return strings.Index(text, part)
	}
	rare := 0
	for i := range len(part) {
		if frequency[part[i]] < frequency[part[rare]] {
			rare = i
		}
	}
	for start := 0; start+len(part) <= len(text); start++ {
		skipped := strings.IndexByte(text[start+rare:], part[rare])
		if skipped < 0 {
			break
		}
		start += skipped
		if strings.HasPrefix(text[start:], part) {
			return start
		}
	}
	return -1
}

// ContainsAny reports whether a text holds one of the parts.
func ContainsAny(text string, parts ...string) bool {
	for _, part := range parts {
		if Index(text, part) >= 0 {
			return true
		}
	}
	return false
}
