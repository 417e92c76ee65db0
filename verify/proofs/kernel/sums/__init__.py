"""The trusted rules that reduce a statement about sums to statements about scalars."""
