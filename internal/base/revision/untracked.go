package revision

import (
	"os"
	"slices"
	"strings"

	"skillbench/internal/base/work"
)

// findUntracked returns the files that git neither tracks nor ignores. Git would list every folder to find them, so
// it is asked only about the names that are not in its index.
func (r *repository) findUntracked(index, touched []tracked, folderSize func(string) int) ([]string, error) {
	const mostNamed = 100
	strangers := r.strangers(index, touched, folderSize)
	if len(strangers) == 0 {
		return nil, nil
	}
	args := []string{"ls-files", "-z", "--others", "--exclude-standard", "--"}
	if len(strangers) <= mostNamed {
		args = append(args, strangers...)
	}
	out, err := r.git(args...)
	isNoFile := func(name string) bool { return name == "" || strings.HasSuffix(name, "/") } // It is a repository.
	return slices.DeleteFunc(strings.Split(out, "\x00"), isNoFile), err
}

// trackedFolder is a folder with the names in it that git tracks.
type trackedFolder struct {
	// prefix is the folder's name with a slash at its end, or "" for the top.
	prefix string
	names  []string
	// mayLackOne is set if one of the names may be gone from the disk, so that another could stand in its place.
	mayLackOne bool
}

// strangers returns the files and folders that lie in tracked folders, and that git does not track as such.
func (r *repository) strangers(index, touched []tracked, folderSize func(string) int) []string {
	folders := foldersOf(index, touched)
	found := make([][]string, len(folders))
	work.Each(len(folders), func(_ *struct{}, i int) {
		folder, path := folders[i], r.path(folders[i].prefix)
		if !folder.mayLackOne && len(folder.names) > 0 && folderSize(path) == len(folder.names) {
			return
		}
		slices.Sort(folder.names)
		entries, _ := os.ReadDir(path) // A folder that is gone holds nothing new.
		for _, entry := range entries {
			name := entry.Name()
			if entry.IsDir() {
				name += "/"
			}
			if _, isTracked := slices.BinarySearch(folder.names, name); !isTracked && entry.Name() != ".git" {
				found[i] = append(found[i], folder.prefix+entry.Name())
			}
		}
	})
	return slices.Concat(found...)
}

// foldersOf returns the folders of the tracked files. The name of a folder in another ends in a slash.
func foldersOf(index, touched []tracked) []*trackedFolder {
	folders := []*trackedFolder{{}}
	byPrefix := map[string]*trackedFolder{"": folders[0]}
	var add func(name string)
	add = func(name string) {
		prefix := prefixOf(name)
		if byPrefix[prefix] == nil {
			byPrefix[prefix] = &trackedFolder{prefix: prefix}
			folders = append(folders, byPrefix[prefix])
			add(prefix)
		}
		byPrefix[prefix].names = append(byPrefix[prefix].names, name[len(prefix):])
	}
	doubt := func(name string) {
		for name != "" {
			name = prefixOf(name)
			byPrefix[name].mayLackOne = true
		}
	}
	for i, file := range index {
		if i == 0 || file.name != index[i-1].name { // A file in conflict is listed once for each side.
			add(file.name)
		}
		if file.leftOut {
			doubt(file.name)
		}
	}
	for _, file := range touched {
		doubt(file.name)
	}
	return folders
}

// prefixOf returns the folder of a file or of a folder, with a slash at its end.
func prefixOf(name string) string { return name[:strings.LastIndexByte(name[:len(name)-1], '/')+1] }
