"""Serves Runlane, a workbench for Agno's AgentOS."""
