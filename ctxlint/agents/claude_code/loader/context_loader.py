"""Runs every stage of the loader on one project environment, and builds the `Context`."""

from ctxlint.agents.claude_code.loader import published
from ctxlint.agents.claude_code.loader.attachments import load_attachment_sources
from ctxlint.agents.claude_code.loader.extensions import LoadedExtensions
from ctxlint.agents.claude_code.loader.memory import sources as memory
from ctxlint.agents.claude_code.loader.memory.resolver import MemoryResolver
from ctxlint.agents.claude_code.loader.read_costs import ReadCostCalculator
from ctxlint.agents.claude_code.loader.state import LoadState
from ctxlint.agents.claude_code.model.diagnostics import UnreadableFileCode
from ctxlint.agents.claude_code.model.hooks import HookCode
from ctxlint.agents.claude_code.model.session import SessionState
from ctxlint.filesystem import paths
from ctxlint.model.context import Context, PublishedPackage, TokenTotals
from ctxlint.model.environment import ProjectEnvironment
from ctxlint.model.request import LoadRequest
from ctxlint.model.sources import Source, count_launch_tokens


def load_context(environment: ProjectEnvironment, request: LoadRequest) -> Context:
    state = LoadState(environment, request.model, request.tokenizer, request.mode)
    resolver = MemoryResolver(state)
    extensions = LoadedExtensions(state)
    skills = extensions.skills
    sources = memory.build_launch_sources(resolver) + extensions.sources
    packages: list[PublishedPackage] = []
    if not request.is_launch_only:
        sources += memory.build_on_demand_sources(resolver) + skills.build_nested_sources()
        loaded_paths = {source.path for source in sources if source.document}
        sources += [source for path, source in resolver.expander.skipped_sources.items() if path not in loaded_paths]
        packages = published.load_published_packages(
            state, loaded_paths, [environment.tree.from_display_path(path) for path in request.requested_paths]
        )
    read_costs = ReadCostCalculator(resolver, skills, sources)
    if not request.is_launch_only:
        sources += load_attachment_sources(state, sources, read_costs)
    state.reader.report_text_links()
    read_sources: list[Source] = []
    for read_path in request.read_paths:
        path = paths.join(environment.working_directory, read_path)
        listing_lines = skills.record_read(path)
        read_sources += (
            memory.build_sources_for_read(resolver, path)
            + listing_lines
            + read_costs.build_listing_wrapper(listing_lines)
        )
    builtin_parts = extensions.builtin_parts
    diagnostics = state.diagnostics.get_all()
    return Context(
        environment=environment,
        model=state.model,
        tokenizer=state.tokenizer,
        count_tokens=state.count_tokens,
        totals=TokenTotals(builtin=sum(builtin_parts.values()), project=count_launch_tokens(sources)),
        builtin_parts=builtin_parts,
        sources=sources,
        read_sources=read_sources,
        find_reads=read_costs.find_reads_exceeding,
        packages=packages,
        diagnostics=diagnostics,
        unmeasured=state.diagnostics.get_unmeasured(),
        oversized_paths=[
            diagnostic.span.path for diagnostic in diagnostics if diagnostic.code is UnreadableFileCode.TOO_LARGE
        ],
        lossy_hook_names={
            diagnostic.subject
            for diagnostic in diagnostics
            if diagnostic.code in (HookCode.TRUNCATED, HookCode.DISCARDED)
        },
        skill_paths={skill.document.path for skill in skills.skills},
        remaining_listing_budget=skills.listing.remaining_budget if skills.has_skill_listing else 0,
        config_texts=state.reader.config_texts,
        snapshot_files=state.snapshot_files,
        add_subagent_requests=extensions.add_subagent_request_tokens,
        agent_state=SessionState(state.model, state.settings, skills.skills, state.search_paths.project_directories),
    )
