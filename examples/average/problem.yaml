name: Average
prompts: ignore
checker: {name: numbers, tolerance: 0.01}
