"""The paths by which settings name these pipelines."""

from topkcrawler.pipelines import KeepPagePipeline, LanguageModelPipeline, SavedDecisionPipeline

__all__ = ["KeepPagePipeline", "LanguageModelPipeline", "SavedDecisionPipeline"]
