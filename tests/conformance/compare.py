"""Generates random projects, and compares what `ctxlint show` prints with what Claude Code sends.

    python tests/conformance/compare.py FIRST_SEED LAST_SEED

It needs Claude Code (see oracle/capture; $CAPTURE names another recorder), so pytest does not run it.
Each difference is printed with the file that causes it. Add it as a case in cases/, and record the case.
"""

import json
import os
import random
import re
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

CAPTURE_PROGRAM = os.environ.get("CAPTURE", Path(__file__).parent / "oracle" / "capture")
BLOCK_TEMPLATES = [
    *["{text}"] * 6,
    *("# {text}", "{text}\n---", "> {text}", "- {text}", "1. {text}", "- {text}\n  - {text}", "- {text}\n\n  {text}"),
    *(
        "```\n{text}\n```",
        "~~~sh\n{text}\n~~~",
        "    {text}",
        "- {text}\n  ```\n  {text}\n  ```",
        "| {text} | {text} |\n|---|---|",
    ),
    *["<!-- {text} -->"] * 3,
    *(
        "<!--\n{text}\n\n{text}\n-->",
        "<!-- {text} --> {text}",
        "  <!-- {text} -->",
        "- {text}\n  <!-- {text} -->",
        "---",
    ),
    *(
        "<details>",
        "</details>",
        "<my_rules>",
        "</my_rules>",
        "<important>\n{text}\n</important>",
        "[ref]: {import}",
        "- [ ] {text}",
    ),
]
INLINE_TEMPLATES = [
    *["{mark}", "word", "{import}"] * 5,
    *(
        "`{import}`",
        "`x {import} y`",
        "**{import}**",
        "_{import}_",
        "({import})",
        "{import}.",
        "{import},",
        "[{import}](x)",
        "[x]({import})",
        "见{import}",
        "{import}。",
    ),
    *(
        "<b>{import}</b>",
        "<!-- {mark} -->",
        "{import}#part",
        "\\{import}",
        "**Note:**{import}",
        "a*b",
        "<x>",
        "{import}:",
        '"{import}"',
    ),
]
VALUE_TEMPLATES = [
    *["{mark}", "{mark} plain words"] * 3,
    *(
        "{mark}: {mark}",
        "{mark} #1 {mark}",
        '"{mark}: a"',
        "'{mark}'",
        '"{mark}" {mark}',
        "[{mark}] {mark}",
        "`a` {mark}",
        "*{mark}",
    ),
    *(
        ">\n  {mark}\n  {mark}",
        "|\n  {mark}: a\n\n  {mark}",
        ">-\n  {mark}",
        "{mark}\n  {mark}",
        "{mark}\n\t{mark}",
        "{mark}\n{mark}",
    ),
    *(
        '"{mark}\n  {mark}"',
        '"{mark}\n{mark}"',
        "{mark}:",
        "- {mark}",
        "{mark} --- {mark}",
        '"{mark} \\d"',
        "'{mark} it's'",
        "@{mark}",
    ),
    *(
        "{mark} 中文：说明",
        "\n  {mark}",
        "{mark} <a> & {{b}}",
        "!{mark} {mark}",
        "&a {mark}",
        "{mark} 100%",
        "\t{mark}",
        "? {mark}",
    ),
]
FIELD_TEMPLATES = [
    *(
        "argument-hint: [a] [b]",
        "argument-hint: [file]",
        "argument-hint: <x>",
        "allowed-tools: Bash(git add:*), Read",
        "model: opus",
    ),
    *(
        "allowed-tools: [Bash(git add:*), Read]",
        "tags:\n- a\n- b",
        "meta:\n  a: b: c",
        "meta:\n\ta: b",
        "list: [\n  a,\n  b\n]",
    ),
    *(
        "# note",
        "",
        "disable-model-invocation: true",
        "when_to_use: {value}",
        "version: 1.0",
        "x2: a: b",
        "hint: [a?] [b]",
        "h: [a|b]",
    ),
    *(
        "h: [--flag <n>]",
        "h: {{a}}",
        "h: [a: b]",
        "h: ''",
        "h: a # b",
        "h: [x?]",
        "h: [a, [b]]",
        "h:",
        "h: %a",
        "stray words",
    ),
]
PATH_PATTERNS = [
    *(
        "src/**",
        "src/*",
        "**/*.ts",
        "*.ts",
        "/src/**",
        "./src/**",
        "src/**/*.{ts,js}",
        "lib/**",
        "!*.ts",
        "!src/a/**",
        "**",
        "src/a",
    ),
    *(
        "**/a/**",
        "a/",
        "SRC/**/B.TS",
        "src/*/b.ts",
        "src/?/*",
        "[a-c].ts",
        "**/src",
        "src/**/a/*",
        "b.*",
        "src/",
        "**/*",
        "a/b.ts",
    ),
]


class ProjectGenerator:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.files, self.marker_count = {}, 0

    def expand_template(self, template, directory=""):
        """Replace the placeholders in `template` with random text. Each `{import}` creates a file in `directory`."""

        def expand_placeholder(match):
            if match[1] == "text":
                return " ".join(
                    self.expand_template(inline, directory)
                    for inline in self.random.choices(INLINE_TEMPLATES, k=self.random.randint(1, 3))
                )
            if match[1] == "value":
                return self.expand_template(self.random.choice(VALUE_TEMPLATES))
            self.marker_count += 1
            if match[1] == "mark":
                return f"MARK_{self.marker_count}X"
            name = f"i{self.marker_count}.{self.random.choice(['md', 'md', 'md', 'txt', 'mdx'])}"
            self.files[directory + name] = f"MARK_{self.marker_count}X"
            return f"@{name}"

        return (
            re.sub(r"\{(text|mark|import|value)\}", expand_placeholder, template).replace("{{", "{").replace("}}", "}")
        )

    def make_markdown(self, directory=""):
        blocks = self.random.choices(BLOCK_TEMPLATES, k=self.random.randint(1, 5))
        return "".join(self.expand_template(block, directory) + self.random.choice(["\n", "\n\n"]) for block in blocks)

    def make_front_matter(self, *lines):
        lines = [*lines, *self.random.choices(FIELD_TEMPLATES, k=self.random.randint(0, 2))]
        self.random.shuffle(lines)
        return self.expand_template("---\n" + "\n".join(lines) + "\n---\n{mark}\n")

    def make_paths_field(self):
        patterns = self.random.choices(PATH_PATTERNS, k=self.random.randint(1, 3))
        forms = [
            ", ".join(patterns),
            json.dumps(patterns),
            *("".join(f"\n  - {quote}{pattern}{quote}" for pattern in patterns) for quote in ("", '"')),
        ]
        return f"paths: {self.random.choice(forms)}"

    def make_project(self):
        files_by_name = {"src/a/b.ts": "x"}
        for name in ("CLAUDE.md", "AGENTS.md", "CLAUDE.local.md", "src/CLAUDE.md", "src/AGENTS.md", "src/a/AGENTS.md"):
            if self.random.random() < 0.5:
                files_by_name[name] = self.make_markdown(name.removesuffix(Path(name).name))
        for number in range(4):
            files_by_name[f".claude/rules/r{number}.md"] = self.make_front_matter(self.make_paths_field())
            files_by_name[f".claude/skills/s{number}/SKILL.md"] = self.make_front_matter("description: {value}")
            files_by_name[f".claude/agents/a{number}.md"] = self.make_front_matter(
                f"name: a{number}", "description: {value}"
            )
        for name, text in files_by_name.items():
            variants = self.random.choices([text, text.replace("\n", "\r\n"), "\ufeff" + text], [8, 1, 1])
            self.files[name] = variants[0]
        return self.files


def find_differences(seed):
    """Return the missing and extra markers of the project for `seed`, keyed by the (name, text) of their file."""
    files = ProjectGenerator(seed).make_project()
    with tempfile.TemporaryDirectory() as temporary_directory:
        project = Path(temporary_directory, "project")
        for name, text in files.items():
            (project / name).parent.mkdir(parents=True, exist_ok=True)
            (project / name).write_bytes(text.encode())
        subprocess.run(["git", "init", "-q", project], check=True)
        request_text = json.dumps(
            json.loads(subprocess.check_output([CAPTURE_PROGRAM, project, "--read", "src/a/b.ts"]))[-1]
        )
        command = [sys.executable, "-m", "ctxlint", "show", project, "--user", "--read", "src/a/b.ts"]
        show_output = subprocess.check_output(
            command, text=True, env={"PATH": os.environ["PATH"], "HOME": temporary_directory}
        )
    expected_counts, actual_counts = (Counter(re.findall(r"MARK_\d+X", text)) for text in (request_text, show_output))
    differences = {}
    for marker in (expected_counts - actual_counts) + (actual_counts - expected_counts):
        marker_pattern = rf"{marker}|@i{marker[5:-1]}\."
        name = next(
            name for name in files if not Path(name).name.startswith("i") and re.search(marker_pattern, files[name])
        )
        differences.setdefault((name, files[name]), []).append(
            ("missing " if expected_counts[marker] > actual_counts[marker] else "extra ") + marker
        )
    return differences


if __name__ == "__main__":
    seeds = range(int(sys.argv[1]), int(sys.argv[2]) + 1)
    failure_count = 0
    for seed in seeds:
        for (name, text), markers in (differences := find_differences(seed)).items():
            print(f"{seed} {name} {markers}\n    {text!r}", flush=True)
        failure_count += bool(differences)
    print(f"{len(seeds) - failure_count} passed, {failure_count} failed")
    sys.exit(bool(failure_count))
