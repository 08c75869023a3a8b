"""Findings: shares with intervals, and the differences that are more than noise."""

from polytheme.findings.studies import Study, study
from polytheme.findings.variables import Column, Earlier

__all__ = ["Column", "Earlier", "Study", "study"]
