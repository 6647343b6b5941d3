# A plan for `ctxlint slim --apply FILE`, which shows its diff. With --write, that makes it.
# Set a section's `move` to `stay` or to the name of a destination. A section that moves takes its
# subsections along. To send those to several places, set it to `stay`, and move each.
# A destination has `to` (skill, rule or doc) and `when`, which opens its line in the index.
# A skill may have a `description`, and a rule has `paths`, such as [/api/**].
# A destination with `file` is a rule or an import that loads at launch, and is edited where it is.
# To move part of a section, give it `only: 40-55`, or `keep: [44, 50-52]`. These are lines of its file,
# and each is then in one place only.
# `names` lists the files that a section's text points to, as a guide to `paths`.
# `derivable` marks lines that only repeat what the repository shows. Delete those by hand, after --apply.
version: 1
destinations:
  releasing: {to: skill, when: 'Before a release or deployment, or any task that involves Releasing (Hotfixes)', description: 'Before a release or deployment, or any task that involves Releasing (Hotfixes), use this skill.'}
sections:
- {id: 'CLAUDE.md:1', heading: Shop, move: stay, level: 1, lines: 55, tokens: 802, confidence: 0.0, proposed: stay, why: it is the file's title}
- {id: 'CLAUDE.md:3', heading: Conventions, move: stay, level: 2, lines: 3, tokens: 13, confidence: 0.14, proposed: stay, why: it reads like something that most sessions need}
- {id: 'CLAUDE.md:7', heading: Releasing, move: releasing, level: 2, lines: 45, tokens: 773, confidence: 0.99, proposed: releasing, why: releasing and deploying happen only now and then}
- {id: 'CLAUDE.md:30', heading: Hotfixes, move: releasing, level: 3, lines: 22, tokens: 387, confidence: 1.0, proposed: releasing, why: releasing and deploying happen only now and then}
- {id: 'CLAUDE.md:53', heading: Style, move: stay, level: 2, lines: 3, tokens: 9, confidence: 0.13, proposed: stay, why: it reads like something that most sessions need}
budget: {holds: true}
files: {CLAUDE.md: 'sha256:3445f08b2c9f31e3'}
