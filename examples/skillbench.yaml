# The project layer is skillbench.skills/, beside this file. It beats the packs below.
skills:
  - ./team-pack # shared by several projects
  - true        # the bundled skills, always the weakest layer
extensions:
  skillbench:
    ir: {functions: [support, general], owner: example} # what ir validate accepts
