"""The types that the engine, the tools, the summarizers and the views share."""
