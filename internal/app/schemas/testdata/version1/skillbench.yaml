skills: [./vendor-skills, ~/shared, true]
extensions:
  skillbench:
    project: .claude/skills
    search: [repository, home]
    domains:
      brand: craft
      minify: {domain: density, scope: files, yields_to: [process]}
    lint:
      rules: {body-size: error, resource-orphan: off, name-style: false}
      paths:
        "vendor/**": {name-style: info}
    tools:
      search: {description: Searches., url: "https://search.example.com/?q={input}", method: GET, timeout: 5s}
      count: {command: [head, -n, 3], input_schema: {type: object}}
    ir:
      version: v0.4.0
      functions: [support]
      known_archetypes: [agent]
      function: support
      owner: example
      author: Example
      archetypes: [agent]
      skill_version: 1.0.0
      output_contract: {format: markdown}
      telemetry: {extra: []}
      rbac: {require_mfa_in_session: true}
      lifecycle: {state: draft}
