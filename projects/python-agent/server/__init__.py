"""A stand-in for LangChain's Python server, over the real LangGraph library. It is a test fixture."""
