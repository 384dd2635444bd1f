package lint

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"
	"sync"

	"skillbench/internal/base/markdown"
	"skillbench/internal/base/rule"
	"skillbench/internal/base/words"
	"skillbench/internal/base/work"
	"skillbench/model"
)

var (
	// An import that is indented is mostly tried, or needed for only a part of the script.
	pythonImport = work.LazyRegexp(`^(?:import +([A-Za-z]\w*)[\w., ]*$|from +([A-Za-z]\w*)[\w.]* +import )`)
	nodeImport   = work.LazyRegexp(
		`^(?:import .*from +|\} from +|(?:const|let|var) .*= *require\()['"](@?[a-z][\w.-]*)[/'"]`)
)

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
	pattern, standard := pythonImport, pythonModules
	switch path.Ext(p.relative) {
	case ".py":
	case ".js", ".mjs", ".cjs", ".ts":
		pattern, standard = nodeImport, nodeModules
	default:
		s.files.texts = append(s.files.texts, sync.OnceValue(func() string { return strings.ToLower(p.text) }))
		return
	}
	if p.isSample() {
		return
	}
	for line := range markdown.Lines(p.text) {
		if !strings.HasPrefix(line.Text, "import ") && !words.ContainsAny(line.Text, "from ", "require(") {
			continue
		}
		match := pattern().FindStringSubmatchIndex(line.Text)
		if match == nil {
			continue
		}
		start, end := match[2], match[3]
		if start < 0 {
			start, end = match[4], match[5]
		}
		name := line.Text[start:end]
		// A script's header, above its first import, may declare the package.
		if standard[name] || s.hasModule(name) || namesPackage(strings.ToLower(p.text[:line.Offset]), name) ||
			words.ContainsAny(p.text, "pip install", "npm install", "sys.path") {
			continue
		}
		needed := neededPackage{name: name, script: p.relative, at: p.at(line.Offset + start)}
		s.files.packages = append(s.files.packages, needed)
	}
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
