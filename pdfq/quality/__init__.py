"""Whether text can be trusted: kernels measure, rules compare, and the verdict says what to do."""
