"""The management API: MCP servers and remote agents that are added while AgentOS runs."""
