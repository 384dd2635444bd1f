package rank_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/kljensen/snowball/english"
	"pgregory.net/rapid"

	"skillbench/internal/check/rank"
	"skillbench/internal/dev/testkit"
)

func entriesOf(descriptions map[string]string) []rank.Entry {
	var entries []rank.Entry
	for _, name := range slices.Sorted(maps.Keys(descriptions)) {
		entries = append(entries, rank.Entry{Name: name, Path: name, Description: descriptions[name]})
	}
	return entries
}

func TestWhichSkillsMatch(t *testing.T) {
	index := rank.NewIndex(entriesOf(map[string]string{
		"letters":  "Drafts letters and a résumé. Not for spreadsheets or budgets. For slides, see decks.",
		"sheets":   "Builds spreadsheets (but not invoices) with formulas.",
		"decks":    "Makes slides. Do NOT use for posters; use this for talks.",
		"billing":  "Issues invoices and refunds.",
		"fanyi":    "把技术文档翻译成中文。不适用于会议记录。",
		"huiyi":    "整理会议记录，列出待办事项。",
		"honyaku":  "データベースの設計を手伝います。",
		"compiler": "Explains C++ errors from parseHeader.",
		"dotnet":   "Explains C# errors.",
	}))
	for request, want := range map[string][]string{
		"refunding an order":       {"billing"},
		"my SPREADSHEET":           {"sheets"},
		"an invoice":               {"billing"},
		"a formula":                {"sheets"},
		"slides":                   {"decks"},
		"a poster":                 nil,
		"a talk":                   {"decks"},
		"polish my resume":         {"letters"},
		"请帮我翻译这份文档":                {"fanyi"},
		"帮我整理今天的会议记录":              {"huiyi"},
		"データベースを作りたい":              {"honyaku"},
		"a C# error":               {"dotnet", "compiler"},
		"the header":               {"compiler"},
		"can you please help me ?": nil,
	} {
		var got []string
		for _, match := range index.Rank(request).Best(5) {
			got = append(got, match.Name)
		}
		if !slices.Equal(got, want) {
			t.Errorf("%q matches %v, want %v", request, got, want)
		}
	}
	got := index.Rank("Drafting letters about budgets").Best(1)[0]
	if !slices.Equal(got.Matched, []string{"letters", "Drafting"}) || !slices.Equal(got.Excluded, []string{"budgets"}) {
		t.Errorf("got %+v", got)
	}
	standing := index.Rank("a letter about refunds of invoices").StandingOf("sheets")
	if standing.Place != 0 || standing.Rival.Name == "" || len(standing.Missing) == 0 {
		t.Errorf("got %+v", standing)
	}
}

func TestATrialGivesWhatANewIndexWould(t *testing.T) {
	word := rapid.SampledFrom(strings.Fields("letter slide refund budget chart route deploy"))
	text := rapid.Map(rapid.SliceOfN(word, 1, 6), func(words []string) string { return strings.Join(words, " ") })
	rapid.Check(t, func(t *rapid.T) {
		descriptions := map[string]string{}
		for i := range rapid.IntRange(0, 8).Draw(t, "skills") {
			descriptions[fmt.Sprint("s", i)] = text.Draw(t, "description")
		}
		request := text.Draw(t, "request")
		trial := rank.NewIndex(entriesOf(descriptions)).Trial("s1", []string{request})
		descriptions["s1"] = text.Draw(t, "edited") + ". Not for " + word.Draw(t, "excluded")
		got := trial.Try(rank.Entry{Name: "s1", Path: "s1", Description: descriptions["s1"]})[0]
		if want := rank.NewIndex(entriesOf(descriptions)).Rank(request).StandingOf("s1"); !reflect.DeepEqual(got, want) {
			t.Fatalf("the trial gives %+v, and a new index %+v", got, want)
		}
	})
}

func FuzzRank(f *testing.F) {
	f.Add("Parses (not for 中文) HTTPHeaders. For x, see y.", "中 headers C#")
	f.Fuzz(func(t *testing.T, description, request string) {
		for _, match := range rank.NewIndex([]rank.Entry{{Description: description}}).Rank(request).Best(1) {
			if len(match.Matched) == 0 || !strings.Contains(request, match.Matched[0]) {
				t.Errorf("%+v does not quote the request", match)
			}
		}
	})
}

// TestItBeatsBM25 logs, with -v, how often each puts the right skill first.
func TestItBeatsBM25(t *testing.T) {
	files, _ := filepath.Glob(filepath.Join(testkit.Fixture(t, "corpus/routing"), "*.json"))
	if len(files) == 0 {
		t.Fatal("there is no collection in corpus/routing")
	}
	for _, file := range files {
		var collection struct {
			Skills  map[string]string
			Queries [][2]string
		}
		testkit.Must(t, json.Unmarshal([]byte(testkit.Read(t, file)), &collection))
		entries := entriesOf(collection.Skills)
		index, baseline := rank.NewIndex(entries), plainBM25(entries)
		ours, theirs := 0, 0
		for _, query := range collection.Queries {
			if index.Rank(query[0]).StandingOf(query[1]).Place == 1 {
				ours++
			}
			if baseline(query[0]) == query[1] {
				theirs++
			}
		}
		t.Logf("%s: %d of %d, and BM25 %d", filepath.Base(file), ours, len(collection.Queries), theirs)
		if ours <= theirs {
			t.Errorf("%s: the right skill is first %d times, and %d times with BM25", file, ours, theirs)
		}
	}
}

// plainBM25 returns the textbook ranker, with Snowball stems and stop words, k1 1.2 and b 0.75.
func plainBM25(entries []rank.Entry) (first func(request string) string) {
	words := regexp.MustCompile(`[\pL\pN]+`)
	stemsOf := func(text string) (stems []string) {
		for _, word := range words.FindAllString(strings.ToLower(text), -1) {
			if !english.IsStopWord(word) {
				stems = append(stems, english.Stem(word, true))
			}
		}
		return stems
	}
	counts, lengths := make([]map[string]float64, len(entries)), make([]float64, len(entries))
	holders, average, skills := map[string]float64{}, 0.0, float64(len(entries))
	for i, entry := range entries {
		counts[i] = map[string]float64{}
		for _, stem := range stemsOf(entry.Name + " " + entry.Description) {
			counts[i][stem]++
			lengths[i]++
		}
		for stem := range counts[i] {
			holders[stem]++
		}
		average += lengths[i] / skills
	}
	return func(request string) string {
		scores := make([]float64, len(entries))
		for _, stem := range stemsOf(request) {
			rarity := math.Log(1 + (skills-holders[stem]+0.5)/(holders[stem]+0.5))
			for i := range entries {
				scores[i] += rarity * counts[i][stem] * 2.2 / (counts[i][stem] + 1.2*(0.25+0.75*lengths[i]/average))
			}
		}
		return entries[slices.Index(scores, slices.Max(scores))].Name
	}
}
