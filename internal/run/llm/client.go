package llm

import (
	"cmp"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"sync"
)

// provider is what sets one runtime apart from the others.
type provider struct {
	protocol protocol
	// hostVariable says where requests go, and keyVariable holds the key that goes with them.
	hostVariable, keyVariable string
	// tokenVariable, if set, holds a bearer token that may stand in for the key.
	tokenVariable string
	// headerVariables names, by header, the variables that say whose account pays.
	headerVariables map[string]string
	// vendor is the one host that is known to need a key.
	vendor string
	path   string
	// unreachable is the advice for a connection that fails.
	unreachable string
}

var providers = map[string]provider{
	"ollama": {
		protocol: ollama{}, hostVariable: "OLLAMA_HOST", keyVariable: "OLLAMA_API_KEY", vendor: "ollama.com",
		path: "/api/chat", unreachable: "start it with ollama serve, or set OLLAMA_HOST",
	},
	"claude": {
		protocol: anthropic{}, hostVariable: "ANTHROPIC_BASE_URL", keyVariable: "ANTHROPIC_API_KEY",
		vendor: "api.anthropic.com", path: "/v1/messages", unreachable: "check ANTHROPIC_BASE_URL",
		tokenVariable: "ANTHROPIC_AUTH_TOKEN",
	},
	"openai": {
		protocol: openAI{}, hostVariable: "OPENAI_BASE_URL", keyVariable: "OPENAI_API_KEY",
		vendor: "api.openai.com", path: "/chat/completions", unreachable: "check OPENAI_BASE_URL",
		headerVariables: map[string]string{
			"OpenAI-Organization": "OPENAI_ORG_ID",
			"OpenAI-Project":      "OPENAI_PROJECT_ID",
		},
	},
}

// Client is one provider's endpoint. Several goroutines may use it at once.
type Client struct {
	provider
	name   string
	url    *url.URL
	header http.Header
	// keySources are the variables whose keys are sent.
	keySources []string

	mutex sync.Mutex
	// learnt holds, by model, what its refusals have taught this client.
	learnt map[string]concessions
	// changes describes all that was learnt, in order.
	changes []string
	// fits holds, by model, the most tokens that its server was seen to read whole.
	fits map[string]int
}

// Names returns the runtimes that New knows.
func Names() []string { return []string{"ollama", "claude", "openai"} }

// KeyVariables returns the variables that hold providers' keys.
func KeyVariables() []string {
	var variables []string
	for _, name := range Names() {
		variables = append(variables, providers[name].keyVariable)
		if token := providers[name].tokenVariable; token != "" {
			variables = append(variables, token)
		}
	}
	return variables
}

// New returns the client of one of Names. Only the user's variables say where it goes.
func New(name string, getenv func(string) string) (*Client, error) {
	c := &Client{
		provider: providers[name],
		name:     name,
		header:   http.Header{"Content-Type": {"application/json"}},
		learnt:   map[string]concessions{},
		fits:     map[string]int{},
	}
	base := getenv(c.hostVariable)
	keyHeader, keyPrefix := "Authorization", "Bearer "
	switch name {
	case "ollama":
		base = ollamaBase(base)
	case "claude":
		base = strings.TrimSuffix(strings.TrimRight(cmp.Or(base, "https://"+c.vendor), "/"), "/v1")
		keyHeader, keyPrefix = "X-Api-Key", ""
		c.header.Set("Anthropic-Version", "2026-10-21")
	default:
		base = cmp.Or(base, "https://"+c.vendor+"/v1")
	}
	if key := strings.TrimSpace(getenv(c.keyVariable)); key != "" {
		c.header.Set(keyHeader, keyPrefix+key)
		c.keySources = append(c.keySources, c.keyVariable)
	}
	if token := strings.TrimSpace(getenv(c.tokenVariable)); c.tokenVariable != "" && token != "" {
		c.header.Set("Authorization", "Bearer "+token)
		c.keySources = append(c.keySources, c.tokenVariable)
	}
	for header, variable := range c.headerVariables {
		if value := strings.TrimSpace(getenv(variable)); value != "" {
			c.header.Set(header, value)
		}
	}
	parsed, err := url.Parse(base)
	if err != nil || parsed.Host == "" || parsed.Scheme != "http" && parsed.Scheme != "https" {
		return nil, fmt.Errorf("%s is not a URL; write it as http://HOST:PORT", c.hostVariable)
	}
	c.url = parsed.JoinPath(c.path)
	return c, nil
}

// ollamaBase reads OLLAMA_HOST by Ollama's rules. It may be quoted, and any of its parts may be left out.
// A port that is missing or invalid is that of the scheme, or without a scheme 11434.
func ollamaBase(value string) string {
	value = strings.TrimSpace(strings.Trim(strings.TrimSpace(value), `"'`))
	if value == "ollama.com" {
		value = "https://ollama.com"
	}
	scheme, rest, hasScheme := strings.Cut(value, "://")
	usualPort := map[string]string{"http": "80", "https": "443"}[strings.ToLower(scheme)]
	if !hasScheme {
		scheme, rest, usualPort = "http", value, "11434"
	}
	address, path, _ := strings.Cut(rest, "/")
	afterLogin := strings.LastIndex(address, "@") + 1 // a proxy in front of Ollama may want a password
	login, address := address[:afterLogin], address[afterLogin:]
	host, port, err := net.SplitHostPort(address)
	if err != nil {
		host = strings.Trim(address, "[]")
	}
	if _, err := strconv.ParseUint(port, 10, 16); err != nil {
		port = usualPort
	}
	// A server listens on the address of every interface, but Windows cannot connect to it.
	switch ip := net.ParseIP(host); {
	case host == "" || ip.Equal(net.IPv4zero):
		host = "127.0.0.1"
	case ip.IsUnspecified():
		host = "::1"
	}
	return scheme + "://" + login + net.JoinHostPort(host, port) + "/" + path
}

// Ready says what is missing before a request can succeed.
func (c *Client) Ready() error {
	if len(c.keySources) == 0 && c.isVendor() {
		return fmt.Errorf("the runtime %s needs a key; set %s", c.name, c.keyVariable)
	}
	return nil
}

// isVendor reports whether requests go to the protocol's maker, and not to a server that is only compatible.
func (c *Client) isVendor() bool { return strings.EqualFold(c.url.Hostname(), c.vendor) }

// URL returns where requests go, without any password.
func (c *Client) URL() string { return c.url.Redacted() }

// JoinsSystem reports whether the system blocks are sent as one message.
func (c *Client) JoinsSystem() bool { return c.protocol != anthropic{} }

// Body returns the bytes that Chat sends.
func (c *Client) Body(conversation Conversation) []byte {
	return c.protocol.body(conversation, c.concessionsTo(conversation.Model))
}
