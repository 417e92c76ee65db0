"""What a claim is written with: the decorator, relations, premises and input domains."""
