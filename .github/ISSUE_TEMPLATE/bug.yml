name: Bug
description: Something is wrong, or does not work on your system
body:
  - type: textarea
    id: what
    attributes:
      label: What happened, and what did you expect?
      description: Name the agent and the terminal, with their versions.
    validations:
      required: true
  - type: textarea
    id: trial
    attributes:
      label: The output of `beckon doctor --try`
      description: Run it in the terminal that your agents use. It holds no path, name or text of yours.
      render: text
    validations:
      required: true
