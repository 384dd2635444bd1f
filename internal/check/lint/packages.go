package lint

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"
	"sync"
	"unicode"

	"skillbench/internal/base/markdown"
	"skillbench/internal/base/rule"
	"skillbench/internal/base/words"
	"skillbench/internal/base/work"
	"skillbench/model"
)

var nodeImport = work.LazyRegexp(
	`^(?:import (?:.*from +)?|\} from +|(?:const|let|var) .*= *require\()['"](@?[a-z][\w.-]*)[/'"]`)

var pythonModules = words.Set(`abc aifc annotationlib antigravity argparse array ast asynchat asyncio asyncore
	atexit audioop base64 bdb binascii bisect builtins bz2 cProfile calendar cgi cgitb chunk cmath cmd code codecs
	codeop collections colorsys compileall compression concurrent configparser contextlib contextvars copy copyreg
	crypt csv ctypes curses dataclasses datetime dbm decimal difflib dis distutils doctest email encodings ensurepip
	enum errno faulthandler fcntl filecmp fileinput fnmatch fractions ftplib functools gc genericpath getopt getpass
	gettext glob graphlib grp gzip hashlib heapq hmac html http idlelib imaplib imghdr imp importlib inspect io
	ipaddress itertools json keyword lib2to3 linecache locale logging lzma mailbox mailcap marshal math mimetypes
	mmap modulefinder msilib msvcrt multiprocessing netrc nis nntplib nt ntpath nturl2path numbers opcode operator
	optparse os ossaudiodev pathlib pdb pickle pickletools pipes pkgutil platform plistlib poplib posix posixpath
	pprint profile pstats pty pwd py_compile pyclbr pydoc pydoc_data pyexpat queue quopri random re readline reprlib
	resource rlcompleter runpy sched secrets select selectors shelve shlex shutil signal site smtpd smtplib sndhdr
	socket socketserver spwd sqlite3 sre_compile sre_constants sre_parse ssl stat statistics string stringprep
	struct subprocess sunau symtable sys sysconfig syslog tabnanny tarfile telnetlib tempfile termios textwrap this
	threading time timeit tkinter token tokenize tomllib trace traceback tracemalloc tty turtle turtledemo types
	typing unicodedata unittest urllib uu uuid venv warnings wave weakref webbrowser winreg winsound wsgiref xdrlib
	xml xmlrpc zipapp zipfile zipimport zlib zoneinfo`)

var nodeModules = words.Set(`assert async_hooks buffer bun child_process cluster console constants crypto
	dgram dns events fs http http2 https inspector module net os path perf_hooks process punycode querystring
	readline stream string_decoder timers tls tty url util v8 vm worker_threads zlib`)

// distributions gives a part of the name under which a Python module is installed, where that is another.
var distributions = map[string]string{
	"PIL": "pillow", "cv2": "opencv", "bs4": "beautifulsoup", "sklearn": "scikit-learn", "skimage": "scikit-image",
	"fitz": "pymupdf", "Bio": "biopython", "Crypto": "pycryptodome", "git": "gitpython", "attr": "attrs",
}

// requirementLists are the files in which a skill, or the project around it, may list what its scripts need.
var requirementLists = []string{"requirements.txt", "pyproject.toml", "package.json", "environment.yml", "deno.json"}

// neededPackage is an import of a package that is neither the language's nor the skill's own.
type neededPackage struct {
	name, script string
	at           model.Range
}

// gatherPackages notes what a script imports. Of any other text, it keeps the words for checkPackages.
func gatherPackages(s *subject, p *page) {
	importsIn, standard := pythonImports, pythonModules
	switch path.Ext(p.relative) {
	case ".py":
	case ".js", ".mjs", ".cjs", ".ts":
		importsIn, standard = nodeImports, nodeModules
	default:
		s.files.texts = append(s.files.texts, sync.OnceValue(func() string { return strings.ToLower(p.text) }))
		return
	}
	if p.isSample() {
		return
	}
	for line := range markdown.Lines(p.text) {
		isIndented := strings.HasPrefix(line.Text, " ") || strings.HasPrefix(line.Text, "\t")
		if isIndented || !strings.HasPrefix(line.Text, "import ") && !words.ContainsAny(line.Text, "from ", "require(") {
			continue
		}
		for _, name := range importsIn(line.Text) {
			// A script's header, above its first import, may declare the package.
			if standard[name] || s.hasModule(name) || namesPackage(strings.ToLower(p.text[:line.Offset]), name) ||
				words.ContainsAny(p.text, "pip install", "npm install", "sys.path") {
				continue
			}
			at := p.at(line.Offset + columnOfImport(line.Text, name))
			s.files.packages = append(s.files.packages, neededPackage{name: name, script: p.relative, at: at})
		}
	}
}

// columnOfImport looks for a name where a module stands, since the line may hold it as a part of another word too.
func columnOfImport(line, name string) int {
	for _, before := range []string{"'", `"`, " ", ","} {
		if at := strings.Index(line, before+name); at >= 0 {
			return at + len(before)
		}
	}
	return 0
}

func nodeImports(line string) []string {
	if match := nodeImport().FindStringSubmatch(line); match != nil {
		return match[1:]
	}
	return nil
}

// pythonImports passes over an indented import, which is mostly tried, or needed for only a part of the script.
func pythonImports(line string) (names []string) {
	if !strings.HasPrefix(line, "import ") && !strings.HasPrefix(line, "from ") {
		return nil
	}
	code, _, _ := strings.Cut(line, "#")
	for statement := range strings.SplitSeq(code, ";") {
		fields := strings.Fields(statement)
		var modules []string
		switch {
		case len(fields) > 2 && fields[0] == "from" && fields[2] == "import":
			modules = fields[1:2]
		case len(fields) > 1 && fields[0] == "import":
			modules = strings.Split(strings.Join(fields[1:], " "), ",")
		}
		for _, module := range modules {
			module, _, _ = strings.Cut(strings.TrimSpace(module), " as ")
			if strings.ContainsFunc(module, isNotInModule) {
				return nil // The line is prose, or another language in a string.
			}
			if name, _, _ := strings.Cut(module, "."); name != "" && name[0] != '_' {
				names = append(names, name)
			}
		}
	}
	return names
}

func isNotInModule(r rune) bool {
	return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_' && r != '.'
}

func (s *subject) hasModule(name string) bool {
	return slices.ContainsFunc(s.files.all, func(r model.Resource) bool {
		return words.ContainsAny("/"+r.Path, "/"+name+".", "/"+name+"/")
	})
}

func namesPackage(lowerText, name string) bool {
	lower := strings.ToLower(name)
	return words.ContainsAny(lowerText, lower, strings.ReplaceAll(lower, "_", "-"), cmp.Or(distributions[name], lower))
}

// checkPackages runs once every page has been read, and speaks once of each package.
func checkPackages(s *subject) {
	isListedIn := func(dir string) bool {
		return slices.ContainsFunc(requirementLists, func(list string) bool { return s.existsIn(dir, list) })
	}
	if len(s.files.packages) == 0 || len(s.foldersAbove()) > 1 && slices.ContainsFunc(s.foldersAbove()[1:], isListedIn) {
		return
	}
	seen := map[string]bool{}
	for _, needed := range s.files.packages {
		mentions := func(lowerText func() string) bool { return namesPackage(lowerText(), needed.name) }
		if !seen[needed.name] && len(seen) < mostPerRule && !slices.ContainsFunc(s.files.texts, mentions) {
			message := fmt.Sprintf("%s imports %s, which the skill never mentions", needed.script, needed.name)
			s.report(needed.at.Finding(rule.ScriptPackage, message), needed.name)
		}
		seen[needed.name] = true
	}
}
