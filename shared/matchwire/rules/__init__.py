"""The rule language and its compiler."""

from matchwire.rules.mapper import Mapper, Meta
from matchwire.rules.model import Bundle, GlobalRules, RuleSet
from matchwire.rules.problems import Problem

__all__ = ["Bundle", "GlobalRules", "Mapper", "Meta", "Problem", "RuleSet"]
