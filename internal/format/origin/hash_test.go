package origin

import "testing"

func TestBothHashesOfLockFiles(t *testing.T) {
	const (
		fromNode = "d3a559c941bd9d16f4536b7303edda4a9f0f50853d7a4d20e41cfd12d89954df"
		fromGit  = "7c939bac356e69da643f419f1cbccc7c7ab0cd2b"
	)
	saved := func(end string) folder {
		files := folder{}
		for _, name := range []string{"SKILL.md", "references/a.md", "a/b.md", "a-b.md", "a_b.md", "B.md"} {
			files[name] = file{data: []byte(name + end), executable: name == "a/b.md"}
		}
		return files
	}
	used := saved("\r\n")
	used["a/__pycache__/b.pyc"] = file{data: []byte{0}}
	for _, hash := range []string{fromNode, fromGit} {
		if !saved("\n").matches(hash) || !used.matches(hash) {
			t.Errorf("an unedited folder does not match %s", hash)
		}
		if saved(" edited\n").matches(hash) {
			t.Errorf("an edited folder matches %s", hash)
		}
	}
}
