- id: skillbench-lint
  name: skillbench lint
  description: Checks every skill of the project, since a change to one can mask or break another.
  entry: skillbench lint --skip-packs
  language: golang
  pass_filenames: false
  always_run: true
