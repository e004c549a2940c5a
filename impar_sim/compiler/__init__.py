"""From a strategy's bytecode to LLVM, by abstract interpretation. docs/compiler.md says how it works."""
