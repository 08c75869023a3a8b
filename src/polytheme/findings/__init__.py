"""Findings: shares with intervals, and the differences that are more than noise."""

from polytheme.findings.columns import Column, Earlier
from polytheme.findings.studies import Study, study

__all__ = ["Column", "Earlier", "Study", "study"]
