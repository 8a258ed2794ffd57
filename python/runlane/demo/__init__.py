"""A real AgentOS to try Runlane on, with a scripted model."""
