name: ctxlint
description: Report what a change adds to every Claude Code request, and fail on what is new or worse.
inputs:
  path:
    description: Claude Code's working directory, relative to the workspace.
    default: "."
  base:
    description: The revision to compare with, or `none` to report every finding. Defaults to the base of the pull request or push.
    default: ""
  strict:
    description: Whether warnings also fail the check.
    default: "false"
  model:
    description: A model id or alias. Defaults to the project's setting.
    default: ""
  sarif:
    description: A file to write SARIF to, relative to the workspace.
    default: ""
  comment:
    description: Whether to keep one comment on the pull request up to date. It needs `pull-requests` write permission.
    default: "false"
  token:
    description: The token for that comment, and for finding the pull request on `workflow_run`.
    default: ${{ github.token }}
runs:
  using: composite
  steps:
    - name: Set up Python
      id: python
      uses: actions/setup-python@v7
      with:
        python-version: "3.15"
        update-environment: false
    - name: Find the pull request
      id: pull
      if: ${{ github.event.workflow_run.event == 'pull_request' }}
      shell: bash
      env:
        SETUP_PYTHON_PATH: ${{ steps.python.outputs.python-path }}
        INPUT_TOKEN: ${{ inputs.token }}
        HEAD_REPOSITORY: ${{ github.event.workflow_run.head_repository.full_name }}
        HEAD_BRANCH: ${{ github.event.workflow_run.head_branch }}
        HEAD_SHA: ${{ github.event.workflow_run.head_sha }}
      run: >-
        bash "$GITHUB_ACTION_PATH/action/python.sh" "$SETUP_PYTHON_PATH"
        "$GITHUB_ACTION_PATH/action/find_pull_request.py"
    - name: Install ctxlint
      if: ${{ steps.pull.outputs.outdated != 'true' }}
      shell: bash
      env:
        SETUP_PYTHON_PATH: ${{ steps.python.outputs.python-path }}
      run: bash "$GITHUB_ACTION_PATH/action/install.sh"
    - name: Check
      if: ${{ steps.pull.outputs.outdated != 'true' }}
      shell: bash
      env:
        SETUP_PYTHON_PATH: ${{ steps.python.outputs.python-path }}
        INPUT_PATH: ${{ inputs.path }}
        INPUT_BASE: ${{ inputs.base }}
        INPUT_STRICT: ${{ inputs.strict }}
        INPUT_MODEL: ${{ inputs.model }}
        INPUT_SARIF: ${{ inputs.sarif }}
        PULL_BASE: ${{ github.event.pull_request.base.sha || steps.pull.outputs.base-sha }}
        PULL_BASE_BRANCH: ${{ steps.pull.outputs.base-ref }}
        PULL_HEAD: ${{ github.event.pull_request.head.sha || steps.pull.outputs.head-sha }}
        PULL_NUMBER: ${{ github.event.pull_request.number || steps.pull.outputs.number }}
        DEFAULT_BRANCH: ${{ github.event.repository.default_branch }}
        PUSH_BEFORE: ${{ github.event.before || github.event.merge_group.base_sha }}
      run: bash "$GITHUB_ACTION_PATH/action/check.sh"
    - name: Comment
      if: >-
        ${{ !cancelled() && inputs.comment == 'true' && steps.python.outputs.python-path
        && (github.event.pull_request.number || steps.pull.outputs.number) }}
      shell: bash
      env:
        SETUP_PYTHON_PATH: ${{ steps.python.outputs.python-path }}
        INPUT_PATH: ${{ inputs.path }}
        INPUT_TOKEN: ${{ inputs.token }}
        PULL_NUMBER: ${{ github.event.pull_request.number || steps.pull.outputs.number }}
      run: >-
        bash "$GITHUB_ACTION_PATH/action/python.sh" "$SETUP_PYTHON_PATH"
        "$GITHUB_ACTION_PATH/action/comment.py" "$RUNNER_TEMP/ctxlint.md"
