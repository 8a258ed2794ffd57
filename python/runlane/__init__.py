"""Serves Runlane, a workbench for Agno's AgentOS."""

from runlane.mounting import mount

__all__ = ["mount"]
