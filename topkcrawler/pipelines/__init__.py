"""The item pipelines, which turn a ListPage into a record. addon.py lists them in their order."""

from topkcrawler.pipelines.library import LibraryPipeline
from topkcrawler.pipelines.stages import (
    CandidatesPipeline,
    ContentPipeline,
    FontSizePipeline,
    KeepPagePipeline,
    LanguageModelPipeline,
    MultipagePipeline,
    RankingPipeline,
    SavedDecisionPipeline,
    ScriptsPipeline,
    SiteWeightsPipeline,
    TitlePipeline,
)

__all__ = [
    "CandidatesPipeline",
    "ContentPipeline",
    "FontSizePipeline",
    "KeepPagePipeline",
    "LanguageModelPipeline",
    "LibraryPipeline",
    "MultipagePipeline",
    "RankingPipeline",
    "SavedDecisionPipeline",
    "ScriptsPipeline",
    "SiteWeightsPipeline",
    "TitlePipeline",
]
