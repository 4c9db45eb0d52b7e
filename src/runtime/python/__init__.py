"""What generated Python accessors run. It mirrors the TypeScript runtime, and both write the same files."""
