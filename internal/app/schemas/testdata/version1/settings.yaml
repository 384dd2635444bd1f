runtime: ollama
model: small
trust: standard
max_tokens: 8000
context: 16384
webhook: https://example.com/in
hub: https://example.com/query
prices:
  small: {input: 3, output: 15, cache_read: 0.3, cache_write: 3.75}
keys:
  shop_key: {env: SHOP_KEY, hosts: [shop.example.com], header: X-Api-Key}
tokens:
  - {env: DESK_TOKEN, archetype: support_agent, groups: [desk]}
