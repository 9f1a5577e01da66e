name: stream-resource
channels:
  - conda-forge
dependencies:
  - python=3.11
  - langgraph=1.1.3
  - langgraph-prebuilt=1.0.8
  - langchain=1.2.13
  - fastapi=0.136
  - uvicorn=0.48
  - ruff=0.16
  - mypy=2.3
